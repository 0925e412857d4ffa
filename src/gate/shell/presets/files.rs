//! Programs that change files. Each changed file must also be covered by an `Edit` rule or the run's scope.

use super::reading::{FIND, SED};
use super::table::Argument::*;
use super::table::{Table, table};

pub const SCRATCH: &[&str] = &[
    "Edit(//tmp/*.log)",
    "Edit(//tmp/*.out)",
    "Edit(//tmp/*.err)",
    "Edit(//tmp/*.txt)",
    "Edit(//tmp/*.json)",
    "Edit(//tmp/*.csv)",
    "Edit(//tmp/*.md)",
    "Edit(//tmp/*.toml)",
    "Edit(//tmp/*.xml)",
    "Edit(//tmp/*.diff)",
    "Edit(//tmp/*.patch)",
    "Edit(//tmp/*.bak)",
];

pub const TABLES: &[Table] = &[
    table("mkdir, rmdir").options(&[(Flag, "-p -v --parents")]).each(Text),
    table("mktemp").options(&[(Flag, "-d -q")]),
    table("touch").options(&[(Flag, "-a -c -m"), (Text, "-d -t --date")]).each(Text),
    table("cp").options(&[(Flag, "-a -f -i -n -p -r -R -u -v --recursive --force")]).each(Text),
    table("mv").options(&[(Flag, "-f -i -n -u -v --force")]).each(Text),
    table("rm").options(&[(Flag, "-d -f -i -r -R -v --force --recursive")]).each(Text),
    table("tee").options(&[(Flag, "-a --append")]).each(Text),
    table("chmod")
        .options(&[(Flag, "-v")])
        .first(&[OneOf("+x u+x a+x ug+x u-x a-x u+w u+rw 600 644 664 700 755 775 0644 0755")])
        .each(Text),
    table("sed").with(&[&SED]).options(&[(Flag, "-i= --in-place=")]).each(Text),
    table("find").no_clusters().with(&[&FIND]).options(&[(Flag, "-delete")]).each(Text),
];
