//! Rust. Building and testing run the project's code.

use super::table::Argument::*;
use super::table::{Table, options, table};

const CARGO: Table = options(&[
    (Flag, "-q -v +stable +beta +nightly --quiet --verbose --locked --frozen --offline"),
    (Text, "--color"),
    (Load, "--manifest-path"),
]);

const PACKAGES: Table = options(&[
    (Flag, "--workspace --all --all-features --no-default-features"),
    (Text, "-F -p --features --package --exclude"),
    (If(|triple| !triple.contains(['/', '.'])), "--target"),
])
.with(&[&CARGO]);

const BUILD: Table = options(&[
    (Flag, "-r --release --lib --bins --tests --benches --examples --all-targets --keep-going --timings --future-incompat-report"),
    (Text, "-j --jobs --bin --test --bench --example --profile --message-format"),
    (Output, "--target-dir"),
]).with(&[&PACKAGES]);

const TEST_HARNESS: Table = options(&[
    (Flag, "-q --quiet --nocapture --no-capture --show-output --exact --ignored --include-ignored --list --quick --noplot"),
    (Text, "--test-threads --skip --format --color --sample-size --save-baseline --baseline --measurement-time --warm-up-time"),
]).each(Text);

const LINTS: Table = options(&[(Flag, "--no-deps"), (Text, "-A -D -F -W --allow --deny --warn")]);
const RUSTFMT: Table = options(&[(Flag, "-l -q -v --check"), (Text, "--edition --color")]);
/// The arguments allowed for the project's own program. The effect of any other argument is unknown.
pub const HELP: Table = options(&[(Flag, "-h -V --help --version")]).no_clusters();

pub const TABLES: &[Table] = &[
    table("cargo").prefix().with(&[&CARGO]),
    table("cargo build, cargo b, cargo check, cargo c").everyday().with(&[&BUILD]),
    table("cargo test, cargo t, cargo bench").everyday().with(&[&BUILD]).options(&[(Flag, "--doc --no-run --no-fail-fast")]).each(Text).after_dashes(&TEST_HARNESS),
    table("cargo nextest run, cargo nextest list").everyday().with(&[&BUILD]).options(&[
        (Flag, "--no-capture --nocapture --no-fail-fast --fail-fast --no-run --hide-progress-bar"),
        (Text, "-E -P --filterset --filter-expr --retries --run-ignored --test-threads --status-level --final-status-level --failure-output --success-output"),
    ]).each(Text).after_dashes(&TEST_HARNESS),
    table("cargo run, cargo r").with(&[&BUILD]).needs("-h --help -V --version").after_dashes(&HELP),
    table("cargo clippy").everyday().with(&[&BUILD]).options(&[(Flag, "--no-deps --fix --allow-dirty --allow-staged"), (Text, "--explain")]).after_dashes(&LINTS),
    table("cargo fmt").everyday().with(&[&PACKAGES]).options(&[(Flag, "--check"), (Text, "--message-format")]).after_dashes(&RUSTFMT.each(Rewrite)),
    table("cargo doc").everyday().with(&[&BUILD]).options(&[(Flag, "--no-deps --document-private-items")]),
    table("cargo tree").with(&[&PACKAGES]).options(&[(Flag, "-d --duplicates --no-dedupe"), (Text, "-e -f -i --depth --edges --format --invert --prefix")]),
    table("cargo metadata").with(&[&PACKAGES]).options(&[(Flag, "--no-deps"), (Text, "--format-version")]),
    table("cargo fetch, cargo clean, cargo pkgid, cargo locate-project, cargo verify-project").with(&[&PACKAGES]).options(&[(Flag, "--release --doc"), (Text, "--message-format")]),
    table("cargo --list"),
    table("rustfmt").with(&[&RUSTFMT]).needs("--check").each(Load),
    table("rustfmt").with(&[&RUSTFMT]).each(Rewrite),
    table("rustc").options(&[(Flag, "-v -V --version --verbose"), (Text, "--explain"), (OneOf("cfg sysroot target-list host-tuple"), "--print")]),
    table("rustup show, rustup show active-toolchain, rustup toolchain list, rustup target list, rustup component list").options(&[(Flag, "--installed")]),
];
