//! Programs that only read.

use super::table::Argument::*;
use super::table::{OPERAND, Table, options, table};
use crate::gate::shell::names::is_listed;
use crate::gate::shell::variables::may_be_printed;
use crate::gate::shell::word::ShellWord;

/// Programs that may be asked for their version or help even without a table.
pub const OTHER_PROGRAMS: &str = "bash zsh gcc g++ cc clang cmake ninja java javac ruby perl deno docker gh curl openssl sqlite3 \
    psql protoc tar pre-commit corepack turbo";
/// Programs for which `<subcommand> --help` only prints help.
const HELP_FOR_SUBCOMMANDS: &str =
    "git cargo rustup npm uv pip pip3 poetry ruff coverage biome golangci-lint docker gh";

pub fn asks_for_help(program: &str, words: &[ShellWord]) -> bool {
    let is_name = |word: &str| {
        word.starts_with(char::is_alphabetic)
            && word.chars().all(|c| c.is_alphanumeric() || c == '-')
    };
    match Vec::from_iter(words.iter().map(|word| &*word.text))[..] {
        ["--version" | "--help"] => true,
        ["-V"] => is_listed(
            "cargo rustc rustfmt rustup python python3 pip pip3 uv ruff mypy pytest poetry rg jq",
            program,
        ),
        ["-v"] => is_listed(
            "git node npm npx pnpm yarn bun tsc eslint prettier jest vitest make",
            program,
        ),
        ["-h"] => {
            is_listed("git cargo rustc node npm pnpm yarn tsc pytest ruff mypy uv rg jq", program)
        }
        ["version"] => is_listed("git cargo go ruff golangci-lint gh", program),
        ["help"] | ["help", _] => {
            is_listed("git cargo go npm uv", program)
                && words.iter().all(|word| is_name(&word.text))
        }
        [subcommand, "--help"] => is_listed(HELP_FOR_SUBCOMMANDS, program) && is_name(subcommand),
        _ => false,
    }
}

pub const SED: Table = options(&[
    (Flag, "-n -E -r -s -z -u --quiet --silent --regexp-extended --separate --null-data --posix"),
    (Text, "-e --expression"),
]);

pub const FIND: Table = options(&[
    (
        Flag,
        "-L -H -P -print -print0 -ls -empty -depth -not -a -and -o -or -prune -quit -executable -readable -writable -xdev -true -false",
    ),
    (
        Text,
        "-name -iname -path -ipath -wholename -regex -iregex -regextype -type -xtype -maxdepth -mindepth -newer -user -lname",
    ),
    (Pattern, "-mtime -mmin -atime -amin -ctime -cmin -size -perm -newermt -printf -links"),
    (Command, "-exec"),
]);

pub const TABLES: &[Table] = &[
    table("echo, printf, ls, pwd, stat, basename, dirname, realpath, readlink, which, type, tr, sleep, seq, expr, uname, \
        whoami, id, nproc, uptime, free, df, arch, getconf, locale")
        .anything(),
    table("git oracle ask, git oracle lookup, git oracle show, git oracle list, git oracle pending, git oracle wait, \
        git oracle status, git oracle relevant, git oracle check, git oracle check-verdict, git oracle offer, git oracle log, \
        git oracle ledger, git oracle audit, git oracle stats, git oracle diff, git oracle verify, git oracle synthesize, \
        git oracle run list, git oracle run show, git oracle envelope show, git oracle help, git oracle -h, git oracle --version")
        .anything(),
    table("hostname"),
    table("printenv").each(If(may_be_printed)).needs(OPERAND),
    table("date").options(&[(Flag, "-u --utc -R -I= --iso-8601= --rfc-3339="), (Pattern, "-d --date"), (Read, "-r")]).first(&[If(|word| word.starts_with('+'))]),
    table("ps").options(&[(Flag, "-e -f -A -H --forest"), (Text, "-p -u --sort")]).first(&[OneOf("aux ax auxww")]),
    table("pgrep").options(&[(Flag, "-a -c -f -l -x")]).first(&[Text]),
    table("cat").options(&[(Flag, "-A -b -e -E -n -s -t -T -v --number --show-all")]).each(Read),
    table("head, tail").options(&[(Flag, "-N -q -v -z -f -F --quiet"), (Pattern, "-n -c --lines --bytes")]).each(Read),
    table("wc").options(&[(Flag, "-c -l -L -m -w --lines --words --bytes --chars --max-line-length")]).each(Read),
    table("nl").options(&[(Text, "-b -n -s -v -w")]).each(Read),
    table("tac, rev").each(Read),
    table("cut").options(&[(Flag, "-s --complement"), (Pattern, "-b -c -d -f --delimiter --fields --characters --output-delimiter")]).each(Read),
    table("paste").options(&[(Flag, "-s"), (Pattern, "-d")]).each(Read),
    table("column").options(&[(Flag, "-t -x"), (Text, "-s -c")]).each(Read),
    table("fold, expand").options(&[(Flag, "-s -i"), (Text, "-w -t")]).each(Read),
    table("comm").options(&[(Flag, "-1 -2 -3")]).each(Read),
    table("sort").options(&[
        (Flag, "-b -c -d -f -g -h -n -r -s -u -z -M -R -V --unique --reverse --numeric-sort --version-sort --check"),
        (Text, "-k -t --key --field-separator"),
        (Output, "-o --output"),
    ]).each(Read),
    table("uniq").options(&[(Flag, "-c -d -D -i -u --count --repeated"), (Text, "-f -s -w")]).first(&[Read, Output]),
    table("diff").options(&[
        (Flag, "-a -b -B -c -i -N -p -q -r -s -u -w -y --brief --recursive --unified= --color= --side-by-side --suppress-common-lines --strip-trailing-cr"),
        (Text, "-U -W -x --exclude"),
    ]).each(Read),
    table("cmp").options(&[(Flag, "-b -l -s --silent")]).each(Read),
    table("od").options(&[(Flag, "-a -b -c -v -x"), (Text, "-A -j -N -t")]).each(Read),
    table("hexdump").options(&[(Flag, "-c -C -v"), (Text, "-n -s")]).each(Read),
    table("xxd").no_clusters().options(&[(Flag, "-b -p -u"), (Text, "-c -g -l -s")]).first(&[Read]),
    table("strings").options(&[(Flag, "-a"), (Text, "-n")]).each(Read),
    table("base64").options(&[(Flag, "-d --decode"), (Text, "-w")]).first(&[Read]),
    table("md5sum, sha1sum, sha256sum, sha512sum, shasum, cksum").options(&[(Flag, "-b"), (Text, "-a")]).each(Read),
    table("file").options(&[(Flag, "-b -i -L --brief --mime --mime-type --mime-encoding")]).each(Text),
    table("du").options(&[(Flag, "-a -b -c -h -k -m -s -x --apparent-size"), (Text, "-d --max-depth --exclude")]).each(Text),
    table("tree").options(&[(Flag, "-a -d -f -h -i -s -C -F --dirsfirst --gitignore --noreport --prune --du"), (Text, "-I -L -P --filelimit")]).each(Text),
    table("tokei, cloc").options(&[(Text, "--exclude --exclude-dir --sort")]).each(Load),
    table("shellcheck").options(&[(Flag, "-x"), (Text, "-e -f -s -S --severity --shell --format")]).each(Read),
    table("shfmt").no_clusters().options(&[(Flag, "-d -l -ci"), (Text, "-i")]).each(Read),
    table("actionlint, yamllint, codespell, hadolint").options(&[(Flag, "-s --strict")]).each(Read),
    table("bash -n, sh -n").first(&[Read]),
    table("find").no_clusters().with(&[&FIND]).each(Text),
    table("fd, fdfind").options(&[
        (Flag, "-a -g -H -i -I -p -s -u -0 --hidden --no-ignore --glob --full-path"),
        (Text, "-d -e -E -t --extension --exclude --type --max-depth --changed-within"),
    ]).each(Text),
    table("grep, egrep, fgrep").options(&[
        (Flag, "-N -a -b -c -E -F -G -h -H -i -I -l -L -n -o -P -q -r -R -s -v -w -x -z -Z --color= --colour= --count --extended-regexp \
            --fixed-strings --perl-regexp --ignore-case --invert-match --line-number --only-matching --quiet --recursive --text \
            --files-with-matches --files-without-match --word-regexp --line-regexp --line-buffered --no-filename --with-filename --null"),
        (Text, "-A -B -C -m --after-context --before-context --context --max-count --include --exclude --exclude-dir --binary-files --label"),
        (Pattern, "-e --regexp"),
        (Read, "-f --file"),
    ]).each(Text),
    table("rg").options(&[
        (Flag, "-a -b -c -F -H -i -I -l -L -n -N -o -p -P -q -s -S -u -U -v -w -x -0 -. --column --count --count-matches --files --fixed-strings \
            --files-with-matches --files-without-match --follow --heading --no-heading --hidden --ignore-case --smart-case --case-sensitive \
            --invert-match --json --line-number --no-line-number --multiline --multiline-dotall --no-filename --with-filename --no-ignore \
            --no-ignore-vcs --no-messages --null --only-matching --passthru --pcre2 --pretty --quiet --stats --text --trim --type-list \
            --vimgrep --word-regexp --line-regexp --max-columns-preview"),
        (Text, "-A -B -C -d -E -g -j -m -M -r -t -T --after-context --before-context --context --color --colors --encoding --engine --glob \
            --iglob --max-columns --max-count --max-depth --max-filesize --replace --sort --sortr --threads --type --type-not --type-add"),
        (Pattern, "-e --regexp"),
        (Read, "-f --file"),
    ]).each(Text),
    // `scripts.rs` checks the scripts given to sed, awk and jq.
    table("sed").with(&[&SED]).each(Text),
    table("awk, gawk").options(&[(Text, "-F -v")]).each(Text),
    table("jq").options(&[
        (Flag, "-a -c -C -e -j -M -n -r -R -s -S --raw-output --raw-input --compact-output --exit-status --null-input --slurp --sort-keys --tab"),
        (Text, "--indent"),
        (Pair, "--arg --argjson"),
    ]).each(Text),
];
