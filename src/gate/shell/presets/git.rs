//! Git: looking at the repository, and making local commits and branches.

use super::table::Argument::*;
use super::table::{OPERAND, Table, options, table};
use crate::gate::shell::names::is_listed;

const DIFF: Table = options(&[
    (
        Flag,
        "-b -p -R -s -u -w -W -z -B= -C= -M= -U= --patch --no-patch --unified= --raw --stat= --shortstat --numstat --dirstat= --summary \
        --compact-summary --patch-with-stat --name-only --name-status --check --color= --no-color --color-words= --color-moved= --word-diff= \
        --ignore-all-space --ignore-space-change --ignore-space-at-eol --ignore-blank-lines --ignore-cr-at-eol --function-context \
        --find-renames= --find-copies= --no-renames --minimal --patience --histogram --no-ext-diff --no-textconv --no-prefix --full-index \
        --abbrev= --binary --relative= --exit-code --quiet --pickaxe-regex --submodule= --stat-width=",
    ),
    (Text, "-G -S --diff-filter --diff-algorithm"),
]);

const REVISIONS: Table = options(&[
    (
        Flag,
        "-N -E -F -i --all --branches= --tags= --remotes= --not --merges --no-merges --first-parent --reverse --topo-order --date-order \
        --left-right --cherry-pick --cherry-mark --ancestry-path --all-match --invert-grep --regexp-ignore-case --extended-regexp --graph \
        --oneline --pretty= --format= --abbrev-commit --decorate= --no-decorate --simplify-by-decoration --relative-date --parents \
        --no-walk --full-history --no-notes",
    ),
    (
        Text,
        "-n --max-count --skip --since --after --until --before --author --committer --grep --date",
    ),
]);

const REFS: Table = options(&[
    (
        Flag,
        "--format= --color= --no-color --column= --merged= --no-merged= --contains= --no-contains=",
    ),
    (Pattern, "--sort"),
    (Text, "--points-at"),
]);

/// An operand after one of these is a pattern or a commit, and not the name of a new branch or tag.
const LISTING: &str = "--list -l --merged --no-merged --contains --no-contains";
const BRANCHES: Table =
    options(&[(Flag, "-a -l -r -v --all --list --remotes --verbose --show-current --no-abbrev")])
        .with(&[&REFS]);
const TAGS: Table = options(&[(Flag, "-l -n= --list")]).with(&[&REFS]);

/// Whether a git config key is safe to print. Other keys may hold a credential.
fn is_plain_key(key: &str) -> bool {
    let key = key.to_lowercase();
    let section = key.split('.').next().unwrap_or_default();
    is_listed("user color init branch pull push fetch rebase merge commit diff log status", section)
        || is_listed(
            "core.autocrlf core.eol core.editor core.filemode core.hookspath core.ignorecase remote.origin.url",
            &key,
        )
}

pub const READING: &[Table] = &[
    table("git").prefix().no_clusters().options(&[
        (Flag, "--no-pager -P --no-optional-locks"),
        (Text, "-C"),
        (OneOf("color.ui=never color.ui=false color.ui=always core.pager=cat core.quotepath=false core.quotepath=off"), "-c"),
    ]),
    table("git status").options(&[
        (Flag, "-b -s -v -z -u= --short --branch --long --verbose --porcelain= --untracked-files= --ignored= --show-stash --ahead-behind --no-renames"),
    ]).each(Text),
    table("git diff").with(&[&DIFF]).options(&[(Flag, "--cached --staged --merge-base --no-index")]).each(Text),
    table("git log, git show").with(&[&DIFF, &REVISIONS]).options(&[(Flag, "--follow --cc -m"), (Text, "-L")]).each(Text),
    table("git diff-tree, git diff-index").options(&[(Flag, "-r -z --root --cached --quiet --no-commit-id --name-only --name-status --stat=")]).each(Text),
    table("git rev-list").with(&[&REVISIONS]).options(&[(Flag, "--count --max-parents=")]).each(Text),
    table("git shortlog").with(&[&REVISIONS]).options(&[(Flag, "-e -n -s --summary --numbered --email")]).each(Text),
    table("git reflog").with(&[&REVISIONS]).first(&[OneOf("HEAD")]),
    table("git reflog show, git stash list").with(&[&REVISIONS]).first(&[Text]),
    table("git stash show").with(&[&DIFF]).first(&[Text]),
    table("git grep").options(&[
        (Flag, "-N -a -c -E -F -G -h -H -i -I -l -L -n -o -p -P -q -v -w -W -z --and --or --not --all-match --break --heading --cached --color= \
            --no-color --column --count --extended-regexp --fixed-strings --perl-regexp --files-with-matches --name-only --full-name \
            --ignore-case --invert-match --line-number --only-matching --quiet --show-function --untracked --word-regexp"),
        (Text, "-A -B -C -m --after-context --before-context --context --max-count --max-depth"),
        (Pattern, "-e"),
    ]).each(Text),
    table("git blame").options(&[(Flag, "-b -e -f -l -n -p -s -t -w -C= -M= --porcelain --line-porcelain --show-email"), (Text, "-L --date --since")]).each(Text),
    table("git ls-files").options(&[
        (Flag, "-c -d -i -m -o -s -t -u -v -z --cached --deleted --ignored --modified --others --stage --unmerged --directory --eol \
            --exclude-standard --error-unmatch --full-name"),
    ]).each(Text),
    table("git ls-tree").options(&[(Flag, "-d -l -r -t -z --name-only --long --full-tree --full-name")]).each(Text),
    table("git cat-file").options(&[(Flag, "-e -p -s -t")]).each(Text),
    table("git rev-parse").options(&[
        (Flag, "-q --quiet --verify --short= --abbrev-ref= --symbolic-full-name --show-toplevel --show-prefix --show-cdup --git-dir \
            --git-common-dir --absolute-git-dir --is-inside-work-tree --is-bare-repository --is-shallow-repository"),
        (Text, "--git-path"),
    ]).each(Text),
    table("git merge-base").options(&[(Flag, "-a --all --is-ancestor --fork-point")]).each(Text),
    table("git describe, git name-rev").options(&[(Flag, "--all --always --tags --long --contains --exact-match --name-only --abbrev= --dirty="), (Text, "--match")]).each(Text),
    table("git check-ignore, git check-attr").options(&[(Flag, "-a -n -q -v --all --verbose --no-index")]).each(Text),
    table("git show-ref").options(&[(Flag, "-q --heads --tags --verify --quiet --hash")]).each(Text),
    table("git for-each-ref").with(&[&REFS]).options(&[(Text, "--count")]).each(Text),
    table("git count-objects, git cherry").options(&[(Flag, "-v -H")]).each(Text),
    table("git branch").with(&[&BRANCHES]),
    table("git branch").with(&[&BRANCHES]).needs(LISTING).each(Text),
    table("git tag").with(&[&TAGS]),
    table("git tag").with(&[&TAGS]).needs(LISTING).each(Text),
    table("git remote").options(&[(Flag, "-v --verbose")]),
    table("git remote get-url").first(&[Text]),
    table("git worktree list").options(&[(Flag, "-v --porcelain")]),
    table("git submodule status").options(&[(Flag, "--recursive")]),
    table("git config, git config get")
        .options(&[(Flag, "--get --get-all --global --local --bool --show-origin --show-scope")])
        .first(&[If(is_plain_key)])
        .needs(OPERAND),
    table("git clean").options(&[(Flag, "-d -n -x -X --dry-run")]).needs("-n --dry-run").each(Text),
    table("git apply").options(&[(Flag, "-v -R --check --stat --numstat")]).needs("--check --stat --numstat").each(Read),
];

/// The allowed start points of a branch. An old commit could bring back a file that was deleted for its
/// secrets.
const STARTS: &str = "HEAD main master origin/main origin/master";
const PATHS: Table = table("").each(Text);

pub const COMMITTING: &[Table] = &[
    table("git add")
        .everyday()
        .options(&[(Flag, "-A -n -N -u -v --all --update --dry-run --intent-to-add --verbose")])
        .each(Text),
    table("git commit")
        .everyday()
        .options(&[
            (Flag, "-a -q -s --all --quiet --signoff --allow-empty --dry-run --no-edit"),
            (Pattern, "-m --message"),
            (Text, "--fixup --trailer"),
            (Read, "-F --file"),
        ])
        .each(Text),
    table("git mv").everyday().options(&[(Flag, "-k -n -v")]).each(Text),
    table("git rm")
        .everyday()
        .options(&[(Flag, "-f -n -q -r --cached --ignore-unmatch")])
        .each(Text),
    table("git restore")
        .everyday()
        .options(&[(Flag, "-q -W --staged --worktree --source=")])
        .each(Text),
    table("git reset").options(&[(Flag, "-q")]).first(&[OneOf("HEAD")]).after_dashes(&PATHS),
    table("git reset HEAD").each(Text),
    table("git checkout")
        .options(&[(Flag, "-q")])
        .needs("--")
        .first(&[Text])
        .after_dashes(&PATHS.needs(OPERAND)),
    table("git checkout")
        .options(&[(Flag, "-q"), (Text, "-b")])
        .needs("-b")
        .first(&[OneOf(STARTS)]),
    table("git switch")
        .options(&[(Flag, "-q"), (Text, "-c --create")])
        .needs("-c --create")
        .first(&[OneOf(STARTS)]),
    table("git branch").first(&[Text, Text]),
    table("git stash").options(&[(Flag, "-k -q --keep-index --staged"), (Text, "-m --message")]),
    table("git stash push")
        .options(&[(Flag, "-k -q --keep-index --staged"), (Text, "-m --message")])
        .each(Text),
    // The files of the stash are judged as writes.
    table("git stash pop, git stash apply")
        .options(&[(Flag, "-q --index")])
        .first(&[OneOf("stash@{0}")]),
    table("git fetch")
        .options(&[(Flag, "-q -v --quiet --all --tags --dry-run")])
        .first(&[OneOf("origin upstream"), If(|branch| !branch.contains([':', '+']))]),
];
