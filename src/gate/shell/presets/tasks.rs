//! Make and Just. The gate judges a task only by its name.

use super::table::Argument::*;
use super::table::{Table, table};
use crate::gate::shell::names::is_listed;

const TASKS: &str = "test tests lint build compile check format fmt typecheck type types tsc vet clippy coverage cover bench \
    quality eslint prettier ruff mypy pytest";
const QUALIFIERS: &str = "all unit integration e2e fix ci fast quick short race verbose run dev debug js ts css py python go rust node src lib";

/// Accepts `test` and `lint:fix`, but not `build-and-publish`: every word of the name must be known.
pub fn is_usual_task(name: &str) -> bool {
    let mut words = name.split([':', '-', '_']);
    words.next().is_some_and(|first| is_listed(TASKS, first))
        && words.all(|word| is_listed(TASKS, word) || is_listed(QUALIFIERS, word))
}

pub const MAKE: &[Table] = &[table("make")
    .options(&[
        (Flag, "-B -j= -k -n -s --jobs= --keep-going --dry-run --silent --no-print-directory"),
        (Package, "-C --directory"),
    ])
    .each(If(|word| {
        is_usual_task(word)
            || is_listed("all help V=1 VERBOSE=1", word)
            || word.parse::<u8>().is_ok()
    }))];

pub const JUST: &[Table] = &[
    table("just")
        .options(&[(Flag, "-n -q -v --dry-run --quiet --verbose")])
        .each(If(is_usual_task)),
    table("just").options(&[(Flag, "-l -u --list --summary --unsorted"), (Text, "-s --show")]),
];
