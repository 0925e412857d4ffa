name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The forges' jobs download these two, and their images may have a glibc as old as Debian 12's.
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu, container: "rust:1-bookworm" }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, container: "rust:1-bookworm" }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
      - run: git config --global safe.directory "$PWD"
      - run: rustup update stable && rustup default stable && rustup target add "$TARGET"
      - run: cargo build --release --locked --target "$TARGET"
      - name: Answer a question from this repository's own records
        run: >-
          "target/$TARGET/release/git-oracle" ask --exit-code
          "Which engine do we use for the search index?" -o tantivy -o SQLite
      - name: Pack
        run: |
          name=git-oracle-$GITHUB_REF_NAME-$TARGET
          program=target/$TARGET/release/git-oracle
          [ "$RUNNER_OS" != Windows ] || program=$program.exe
          mkdir -p "$name" dist
          cp -R "$program" README.md LICENSE docs "$name"
          "$program" setup man --print >"$name/git-oracle.1"
          if [ "$RUNNER_OS" = Windows ]; then 7z a "dist/$name.zip" "$name"; else tar czf "dist/$name.tar.gz" "$name"; fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist

  install:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - run: rustup update stable && rustup default stable
      - run: tests/install.sh --debug

  publish:
    needs: [build, install]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum git-oracle-* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes git-oracle-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
