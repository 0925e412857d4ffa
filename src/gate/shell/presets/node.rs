//! Node. Building and testing run the project's code, and npx fetches a tool that is not installed.

use super::table::Argument::*;
use super::table::{Table, options, table};
use super::tasks::is_usual_task;

pub const TOOL_NAMES: &str = "tsc vue-tsc jest vitest mocha eslint prettier biome turbo vite";

/// The built-in reporters. Any other name is a module to load, or a file to write.
const REPORTERS: &str =
    "default verbose basic dot spec tap min list json text text-summary summary";

const NPM: Table = options(&[
    (Flag, "-s --silent --quiet --workspaces --if-present"),
    (Text, "--loglevel"),
    (Package, "-w --workspace --prefix"),
]);
const PNPM: Table = options(&[
    (Flag, "-r -s -w --recursive --silent --parallel --stream --if-present"),
    (Package, "-C -F --dir --filter"),
]);
const YARN: Table = options(&[(Flag, "-s --silent"), (Package, "workspace --cwd")]);

const INSTALL: Table = options(&[
    (
        Flag,
        "--ignore-scripts --no-audit --no-fund --no-progress --offline --prefer-offline --legacy-peer-deps --dry-run --frozen-lockfile \
        --immutable --non-interactive --prod --production",
    ),
    (OneOf("dev optional peer"), "--omit --include"),
]);
const LIST: Table = options(&[
    (Flag, "--all --json --long --prod --dev --parseable"),
    (Text, "--depth --omit --pattern --audit-level"),
]);

/// The options of the usual test runners.
const TESTING: Table = options(&[
    (
        Flag,
        "-i -u --run --ci --coverage= --no-coverage --watch= --watchAll= --no-watch --runInBand --bail= --silent= --verbose= --no-cache --no-color \
        --colors --passWithNoTests --detectOpenHandles --forceExit --listTests --onlyChanged --onlyFailures --findRelatedTests --runTestsByPath \
        --updateSnapshot --update --changed= --no-file-parallelism --logHeapUsage --showConfig --json --exit --recursive --parallel",
    ),
    (
        Text,
        "-t -g --testNamePattern --testPathPattern --testPathPatterns --testPathIgnorePatterns --grep --maxWorkers --testTimeout --timeout \
        --changedSince --shard --selectProjects --collectCoverageFrom --test-name-pattern --retry",
    ),
    (OneOf(REPORTERS), "--reporter --reporters --coverageReporters --coverage.reporter"),
]);

const ESLINT: Table = options(&[
    (
        Flag,
        "--cache --quiet --no-color --no-warn-ignored --no-error-on-unmatched-pattern --report-unused-disable-directives --fix-dry-run",
    ),
    (Text, "--ext --max-warnings --ignore-pattern"),
    (OneOf("stylish json compact unix"), "-f --format"),
]);

const PRETTIER: Table = options(&[
    (
        Flag,
        "-c -l -u --check --list-different --ignore-unknown --cache --no-error-on-unmatched-pattern",
    ),
    (Text, "--log-level --parser"),
    (Load, "--config --ignore-path"),
]);

const BIOME: Table = options(&[
    (Flag, "--staged --changed --verbose --error-on-warnings"),
    (Text, "--max-diagnostics --diagnostic-level --reporter"),
]);

/// The arguments that may be passed to a script, whose tool is unknown. Each is harmless in all the usual
/// tools.
const SCRIPT: Table = options(&[(Flag, "--check --noEmit --pretty=")])
    .with(&[&TESTING, &ESLINT])
    .no_clusters()
    .each(Load);
const FIXING_SCRIPT: Table =
    options(&[(Flag, "--fix --write")]).with(&[&SCRIPT]).no_clusters().each(Rewrite);

const fn script(names: &'static str, shared: &'static [&'static Table]) -> Table {
    table(names)
        .no_clusters()
        .with(shared)
        .first(&[If(is_usual_task)])
        .each(Load)
        .after_dashes(&SCRIPT)
}

const fn fixing_script(names: &'static str, shared: &'static [&'static Table]) -> Table {
    script(names, shared).each(Rewrite).after_dashes(&FIXING_SCRIPT)
}

pub const MANAGERS: &[Table] = &[
    table("npm").prefix().no_clusters().with(&[&NPM]),
    table("pnpm").prefix().no_clusters().with(&[&PNPM]),
    table("yarn").prefix().no_clusters().with(&[&YARN]),
    table("npm install, npm i, npm ci").no_clusters().with(&[&NPM, &INSTALL]),
    table("pnpm install, pnpm i").no_clusters().with(&[&PNPM, &INSTALL]),
    table("yarn install, yarn, bun install").no_clusters().with(&[&YARN, &INSTALL]),
    table("npm ls, npm list, npm explain, npm why, npm outdated, npm pkg get, pnpm ls, pnpm list, pnpm why, pnpm outdated, yarn list, yarn why")
        .no_clusters().with(&[&NPM, &PNPM, &LIST]).each(Text),
    table("npm audit, pnpm audit, npm root, npm prefix, yarn workspaces list").no_clusters().with(&[&LIST]),
    table("npm test, npm t").everyday().no_clusters().with(&[&NPM]).each(Load).after_dashes(&SCRIPT),
    table("pnpm t, bun test").no_clusters().with(&[&TESTING]).each(Load),
    script("npm run, npm run-script", &[&NPM]),
    fixing_script("npm run, npm run-script", &[&NPM]),
    script("pnpm run, pnpm", &[&PNPM, &SCRIPT]),
    fixing_script("pnpm run, pnpm", &[&PNPM, &FIXING_SCRIPT]),
    script("yarn run, yarn, bun run", &[&YARN, &SCRIPT]),
    fixing_script("yarn run, yarn, bun run", &[&YARN, &FIXING_SCRIPT]),
    table("npx, npm exec --").no_clusters().options(&[(Flag, "--no-install")]).runs(TOOL_NAMES),
    table("pnpm exec, pnpm").no_clusters().with(&[&PNPM]).runs(TOOL_NAMES),
    table("yarn exec, yarn run, yarn").no_clusters().with(&[&YARN]).runs(TOOL_NAMES),
];

pub const TOOLS: &[Table] = &[
    table("node").no_clusters().options(&[
        (Flag, "-c --check --test --test-only --experimental-test-coverage --experimental-strip-types"),
        (Text, "--test-name-pattern --test-concurrency --test-timeout"),
        (OneOf(REPORTERS), "--test-reporter"),
    ]).needs("--test --check -c").each(Load),
    table("tsc, vue-tsc").everyday().no_clusters().options(&[
        (Flag, "-b --build --noEmit --pretty --strict --skipLibCheck --incremental --listFiles --listFilesOnly --showConfig --diagnostics \
            --extendedDiagnostics --explainFiles --traceResolution --declaration --esModuleInterop --noUnusedLocals --noUnusedParameters --verbose --force"),
        (Text, "--target --module --moduleResolution --lib --jsx"),
        (Load, "-p --project"),
        (Output, "--outDir"),
    ]).each(Load),
    table("jest, mocha").everyday().no_clusters().with(&[&TESTING]).options(&[(Load, "-c --config"), (Output, "--outputFile --coverageDirectory")]).each(Load),
    table("vitest").everyday().no_clusters().with(&[&TESTING]).options(&[(Text, "--project"), (Load, "-c --config"), (Output, "--outputFile")]).each(If(|word| word != "init" && !word.contains("..") && !word.starts_with(['/', '~']))),
    table("eslint").everyday().with(&[&ESLINT]).options(&[(Load, "-c --config --print-config"), (Output, "-o --output-file")]).each(Load),
    table("eslint").with(&[&ESLINT]).options(&[(Flag, "--fix"), (Load, "-c --config")]).each(Rewrite),
    table("prettier").everyday().with(&[&PRETTIER]).each(Load),
    table("prettier").with(&[&PRETTIER]).options(&[(Flag, "-w --write")]).each(Rewrite),
    table("biome check, biome lint, biome format, biome ci").with(&[&BIOME]).each(Load),
    table("biome check, biome lint, biome format").with(&[&BIOME]).options(&[(Flag, "--write --fix --apply")]).each(Rewrite),
    table("turbo run, turbo").options(&[(Flag, "--continue --force --affected"), (Text, "-F --filter --concurrency")]).each(If(is_usual_task)),
    table("vite build").options(&[(Text, "--mode --logLevel")]),
];
