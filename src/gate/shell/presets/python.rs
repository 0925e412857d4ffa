//! Python. Testing runs the project's code.

use super::table::Argument::*;
use super::table::{Table, options, table};
use super::tasks::is_usual_task;
use crate::gate::shell::names::is_listed;

pub const TOOL_NAMES: &str =
    "python python3 pip pytest ruff black isort flake8 pylint mypy pyright coverage tox";
const MODULES: &str = "pip pytest unittest py_compile compileall json.tool venv ruff black isort flake8 pylint mypy pyright coverage tox";

const UV: Table = options(&[
    (
        Flag,
        "-q --quiet --frozen --locked --offline --no-sync --dev --no-dev --all-extras --all-groups --all-packages",
    ),
    (Text, "--extra --group"),
    (If(|version| version.chars().all(|c| c.is_ascii_digit() || c == '.')), "-p --python"),
    (Package, "--package --project --directory"),
]);

const RUFF: Table = options(&[
    (Flag, "-n -q -v --quiet --verbose --no-cache --preview --force-exclude"),
    (Text, "--exclude --extend-exclude --line-length --target-version"),
    // `--config` also accepts an inline setting, such as the cache folder, so only these files pass.
    (If(|file| is_listed("pyproject.toml ruff.toml .ruff.toml", file)), "--config"),
]);
const RUFF_CHECK: Table = options(&[
    (Flag, "--diff --no-fix --statistics --show-fixes --show-files --show-settings --exit-zero"),
    (Text, "--select --ignore --extend-select --output-format"),
    (Output, "-o --output-file"),
])
.with(&[&RUFF]);
const FORMATTER: Table = options(&[
    (Flag, "-c -q -v --check --check-only --diff --quiet --color"),
    (Text, "-l --line-length --profile --target-version --exclude"),
]);
const COVERAGE: Table = options(&[
    (Flag, "-m -q --show-missing --skip-covered --skip-empty"),
    (Text, "--fail-under --include --omit --sort --precision --format"),
]);

/// Whether a `--cov-report` value names no output path: `term-missing:skip-covered` passes, `xml:path` does
/// not.
fn is_coverage_report(report: &str) -> bool {
    report
        .split(':')
        .all(|word| word.is_empty() || is_listed("term term-missing skip-covered", word))
        || is_listed("xml html json lcov", report)
}

/// Whether a `-W` filter is safe. A category with a dot in it names a module to import.
fn is_warning_filter(filter: &str) -> bool {
    !filter.contains('.')
}

pub const MANAGERS: &[Table] = &[
    table("source, .").first(&[OneOf(".venv/bin/activate venv/bin/activate ./.venv/bin/activate")]),
    table("python, python3").prefix().options(&[(Flag, "-B -u"), (OneOf("dev faulthandler utf8"), "-X"), (If(is_warning_filter), "-W")]),
    table("python -m, python3 -m").runs(MODULES),
    table("python manage.py test, python3 manage.py test").options(&[(Flag, "--keepdb --failfast --noinput --parallel="), (Text, "-k -v --verbosity --tag")]).each(Text),
    table("python manage.py check, python manage.py showmigrations, python manage.py makemigrations").options(&[(Flag, "--check --dry-run --plan --noinput"), (Text, "-n --name")]).each(Text),
    table("uv run").with(&[&UV]).runs(TOOL_NAMES),
    table("poetry run, pipenv run, pdm run, hatch run").runs(TOOL_NAMES),
    table("uv sync, uv tree").with(&[&UV]).options(&[(Text, "--depth")]),
    table("uv lock --check, poetry check, poetry env info").options(&[(Flag, "--lock --path")]),
    table("uv venv, venv").first(&[OneOf(".venv venv")]),
    table("poetry install").options(&[(Flag, "-n -q --no-interaction --no-root --no-ansi --all-extras"), (Text, "-E --extras --with --without --only")]),
    table("pip install, pip3 install, uv pip install").options(&[
        (Flag, "-q --quiet --no-deps --no-cache-dir --disable-pip-version-check"),
        (If(|file| file.starts_with("requirements") && !file.contains("..")), "-r --requirement"),
        (If(|package| package == "." || package.starts_with(".[") && package.ends_with(']') && !package.contains('/')), "-e --editable"),
    ]),
    table("pip list, pip show, pip freeze, pip check, pip3 list, pip3 show, pip3 freeze, uv pip list, uv pip show, uv pip freeze, uv pip check, poetry show")
        .options(&[(Flag, "-f -v --outdated --tree"), (Text, "--format")]).each(Text),
    table("tox").options(&[(Flag, "-l -q -v"), (If(|all| all.split(',').all(|name| is_usual_task(name) || name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') == "py")), "-e")]),
];

pub const TOOLS: &[Table] = &[
    table("pytest").everyday().options(&[
        (Flag, "-l -q -s -v -x --quiet --verbose --exitfirst --showlocals --lf --last-failed --ff --failed-first --nf --sw --stepwise --co \
            --collect-only --fixtures --markers --setup-show --no-header --no-summary --disable-warnings --strict-markers --strict-config \
            --full-trace --doctest-modules --cache-clear --runxfail --cov= --cov-branch --cov-append --no-cov --benchmark-skip --benchmark-only"),
        (Text, "-k -m -n -r --tb --maxfail --durations --durations-min --color --capture --show-capture --deselect --ignore --ignore-glob \
            --timeout --dist --numprocesses --log-level --log-cli-level --cov-fail-under --import-mode --asyncio-mode --reruns --count"),
        (If(is_warning_filter), "-W"),
        (If(is_coverage_report), "--cov-report"),
        (If(|plugin| plugin.starts_with("no:")), "-p"),
        (OneOf("addopts= log_cli=true"), "-o"),
        (If(|file| is_listed("pyproject.toml pytest.ini setup.cfg tox.ini", file)), "-c"),
        (Output, "--junitxml --junit-xml"),
    ]).each(Load),
    table("unittest").everyday().options(&[(Flag, "-b -f -q -v --failfast --buffer"), (Text, "-k -p"), (Load, "-s -t")]).each(Load),
    table("py_compile, compileall").options(&[(Flag, "-q -f")]).each(Load),
    table("json.tool").options(&[(Flag, "--sort-keys"), (Text, "--indent")]).first(&[Read]),
    table("ruff check").everyday().with(&[&RUFF_CHECK]).each(Load),
    table("ruff check").with(&[&RUFF_CHECK]).options(&[(Flag, "--fix --fix-only")]).each(Rewrite),
    table("ruff format").with(&[&RUFF]).options(&[(Flag, "--check --diff")]).needs("--check --diff").each(Load),
    table("ruff format").with(&[&RUFF]).each(Rewrite),
    table("ruff rule, ruff linter").first(&[Text]),
    table("black, isort").no_clusters().with(&[&FORMATTER]).needs("--check --check-only --diff").each(Load),
    table("black, isort").no_clusters().with(&[&FORMATTER]).each(Rewrite),
    table("flake8, pylint, pycodestyle").everyday().options(&[
        (Flag, "-E -q --count --statistics --show-source --errors-only --exit-zero"),
        (Text, "--select --ignore --extend-ignore --exclude --max-line-length --max-complexity --disable --enable --fail-under --score"),
    ]).each(Load),
    table("bandit").options(&[(Flag, "-l -q -r")]).each(Load),
    table("mypy").everyday().options(&[
        (Flag, "--strict --pretty --ignore-missing-imports --show-error-codes --show-column-numbers --no-error-summary --no-incremental \
            --check-untyped-defs --disallow-untyped-defs --warn-unused-ignores --explicit-package-bases --no-color-output"),
        (Text, "-m -p --python-version --follow-imports --exclude"),
        (If(|file| is_listed("pyproject.toml mypy.ini setup.cfg", file)), "--config-file"),
    ]).each(Load),
    table("pyright").everyday().options(&[(Flag, "--outputjson --stats --warnings"), (Text, "--level --pythonversion"), (Load, "-p --project")]).each(Load),
    table("coverage run").options(&[(Flag, "-a -m -p --branch"), (Text, "--source --include --omit")]).runs("pytest unittest"),
    table("coverage report").with(&[&COVERAGE]).each(Load),
    table("coverage html, coverage xml, coverage json, coverage erase").with(&[&COVERAGE]).options(&[(Output, "-d -o --directory")]),
];
