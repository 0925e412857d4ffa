#!/bin/sh
# Follows what `git oracle setup git` says under the real husky, lefthook and pre-commit, runs the
# manager's installer again, and checks that both hooks fire. All four programs must be on PATH.
set -eu

project=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export HOME="$scratch" XDG_CONFIG_HOME="$scratch" XDG_DATA_HOME="$scratch" XDG_CACHE_HOME="$scratch"
export GIT_CONFIG_NOSYSTEM=1
unset CI
git config --global user.name Tester
git config --global user.email tester@example.invalid
git config --global init.defaultBranch main

start() {
    manager=$1
    git init -q --bare "$scratch/$manager.git"
    git init -q "$scratch/$manager"
    cd "$scratch/$manager"
    git remote add origin "../$manager.git"
    git commit -q --allow-empty -m Start
    git oracle init --sync >/dev/null 2>&1
    git oracle ask "Which font?" >/dev/null
    git oracle ask "Which port?" >/dev/null
    git oracle answer port 80 --sync >/dev/null 2>&1
}

# Prints what setup says to add for its first or second hook.
snippet() {
    awk -v wanted="$1" 'BEGIN { RS = "" } NR == wanted * 2' "$scratch/setup"
}

expect() {
    grep -q "$1" "$scratch/output" && return
    echo "under $manager, expected \"$1\" in:" >&2
    cat "$scratch/output" >&2
    exit 1
}

check() {
    git add -A
    git commit -m Change >"$scratch/output" 2>&1
    expect q-font
    git worktree add -q "../$manager-store" oracle-knowledge
    git -C "../$manager-store" rm -q queue/port.md
    git -C "../$manager-store" commit -q --no-verify -m "Delete an answer" >/dev/null 2>&1
    if git push origin oracle-knowledge >"$scratch/output" 2>&1; then
        echo "under $manager, a deleted answer was pushed" >&2
        exit 1
    fi
    expect "q-port was deleted"
    git push -q origin main >/dev/null 2>&1
    echo "$manager: ok"
}

start husky
husky
git oracle setup git >"$scratch/setup"
snippet 1 >.husky/pre-commit
snippet 2 >.husky/pre-push
husky
check

start lefthook
echo "min_version: 1.10.0" >lefthook.yml
git oracle setup git >"$scratch/setup"
{ snippet 1 && snippet 2; } >>lefthook.yml
lefthook install >/dev/null
check

start pre-commit-local
echo "repos:" >.pre-commit-config.yaml
pre-commit install -t pre-commit -t pre-push >/dev/null
git oracle setup git >"$scratch/setup"
{ snippet 1 && snippet 2; } >>.pre-commit-config.yaml
check

git init -q "$scratch/offered"
cp -R "$project/hooks" "$project/.pre-commit-hooks.yaml" "$scratch/offered"
git -C "$scratch/offered" add -A
git -C "$scratch/offered" commit -q -m Hooks
start pre-commit-offered
cat >.pre-commit-config.yaml <<CONFIG
repos:
- repo: $scratch/offered
  rev: $(git -C "$scratch/offered" rev-parse HEAD)
  hooks: [{id: oracle-pre-commit}, {id: oracle-pre-push}]
CONFIG
pre-commit install -t pre-commit -t pre-push >/dev/null
check
