#!/bin/sh
# Installs the committed tree in each of three ways, and follows the tutorial with each binary.
# Arguments, such as --debug, go to `cargo install`.
set -eu
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
target=${CARGO_TARGET_DIR:-$PWD/target}

cargo package --quiet --no-verify --target-dir "$scratch"
tar -xzf "$scratch"/package/git-oracle-*.crate -C "$scratch"
crate=$(echo "$scratch"/git-oracle-*)

for source in "--path=$PWD" "--git=file://$PWD" "--path=$crate"; do
    echo "cargo install $source"
    cargo install --quiet --locked --force --root "$scratch/root" --target-dir "$target" "$source" "$@"
    INSTALLED=$scratch/root/bin cargo test --quiet --test cli tutorial::
done
