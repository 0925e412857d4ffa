//! Go. Building and testing run the project's code.

use super::rust::HELP;
use super::table::Argument::*;
use super::table::{OPERAND, Table, options, table};
use crate::gate::shell::names::is_listed;

const BUILD: Table = options(&[
    (Flag, "-a -n -v -x -race -cover -trimpath -json -buildvcs="),
    (Text, "-p -tags -covermode -coverpkg"),
    (OneOf("readonly vendor mod"), "-mod"),
    (OneOf("-m all=-m"), "-gcflags"),
    (If(|flags| flags.split(' ').all(|flag| is_listed("-s -w", flag))), "-ldflags"),
    (Package, "-C"),
]);

const GOFMT: Table = options(&[(Flag, "-d -e -l -s"), (Text, "-local")]);
/// The variables that `go env` may print. Other variables may hold a proxy's password.
const SETTINGS: &str = "GOPATH GOROOT GOBIN GOOS GOARCH GOMOD GOMODCACHE GOCACHE GOVERSION GOFLAGS GOWORK GOTOOLCHAIN GO111MODULE CGO_ENABLED";

pub const TABLES: &[Table] = &[
    table("go").prefix().no_clusters().options(&[(Text, "-C")]),
    table("go build").everyday().no_clusters().with(&[&BUILD]).options(&[(Output, "-o")]).each(Load),
    table("go vet").everyday().no_clusters().with(&[&BUILD]).each(Load),
    table("go test").everyday().no_clusters().with(&[&BUILD]).options(&[
        (Flag, "-short -failfast -benchmem -fullpath"),
        (Text, "-run -skip -list -count -timeout -parallel -cpu -shuffle -bench -benchtime -fuzz -fuzztime -vet"),
        (Output, "-coverprofile -cpuprofile -memprofile -trace"),
    ]).each(Load),
    table("go run").no_clusters().with(&[&HELP]).needs("-h --help --version").first(&[If(|package| package == "." || package.starts_with("./") && !package.contains(".."))]),
    table("go list").no_clusters().with(&[&BUILD]).options(&[(Flag, "-e -m -u -deps -test -versions"), (Text, "-f")]).each(Text),
    table("go doc").no_clusters().options(&[(Flag, "-u -all -short -src")]).each(Text),
    table("go env").no_clusters().options(&[(Flag, "-json")]).each(OneOf(SETTINGS)).needs(OPERAND),
    table("go fmt").each(Rewrite),
    table("go mod tidy, go mod verify, go mod download, go mod graph, go work sync").no_clusters().options(&[(Flag, "-v -x -diff")]),
    table("go mod why").options(&[(Flag, "-m")]).each(Text),
    table("go clean -testcache"),
    table("go tool cover").no_clusters().options(&[(Read, "-func -html"), (Output, "-o")]),
    table("gofmt, gofumpt, goimports").no_clusters().with(&[&GOFMT]).each(Load),
    table("gofmt, gofumpt, goimports").no_clusters().with(&[&GOFMT]).options(&[(Flag, "-w")]).each(Rewrite),
    table("staticcheck").no_clusters().options(&[(Text, "-checks -f -tags")]).each(Load),
    table("golangci-lint run").everyday().options(&[
        (Flag, "-n -v --new --fast --fix --verbose"),
        (Text, "-D -E --disable --enable --timeout --new-from-rev --build-tags --max-same-issues --max-issues-per-linter"),
        (Load, "-c --config"),
    ]).each(Load),
];
