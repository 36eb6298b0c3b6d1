name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  RUST: 1.95.0

defaults:
  run:
    shell: bash

jobs:
  # As root on Debian, the tasks install their own tools, Godot included.
  linux:
    runs-on: ubuntu-24.04
    container: rust:1.95.0-bookworm
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: apt-get update && apt-get install --yes python3-venv
      - run: rustup component add clippy rustfmt
      - run: rustup target add x86_64-pc-windows-gnu x86_64-pc-windows-msvc
      - uses: Swatinem/rust-cache@v2
      - run: bash .ci/run

  desktop:
    strategy:
      fail-fast: false
      matrix:
        include:
          - runner: windows-2025
            targets: x86_64-pc-windows-msvc
            tools: |
              choco install --yes --no-progress mono pkgconfiglite
              printf '%s\n' 'C:\Program Files\Mono\bin' >> "$GITHUB_PATH"
          - runner: macos-15
            targets: aarch64-apple-darwin,x86_64-apple-darwin
            tools: brew install mono
    name: ${{ matrix.runner }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
      - name: Install Rust
        run: |
          rustup toolchain install "$RUST" --profile minimal --target ${{ matrix.targets }}
          rustup default "$RUST"
      - uses: Swatinem/rust-cache@v2
      - uses: actions/setup-dotnet@v5
        with:
          dotnet-version: 8.0.x
      # Sets GODOT.
      - uses: chickensoft-games/setup-godot@v2
        with:
          version: 4.6.3
          use-dotnet: false
          include-templates: true
      - name: Install the other tools
        run: ${{ matrix.tools }}
      - run: cargo xtask test

  package:
    runs-on: ubuntu-24.04
    container: rust:1.95.0-bookworm
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: apt-get update && apt-get install --yes python3-venv
      - run: >-
          rustup target add x86_64-pc-windows-gnu aarch64-unknown-linux-gnu
          aarch64-apple-darwin x86_64-apple-darwin
      - uses: Swatinem/rust-cache@v2
      - run: cargo xtask package --all
      - run: cargo xtask arm
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: dist/*.zip
          if-no-files-found: error

  publish:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [linux, desktop, package]
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          name: release
          path: dist
      - run: rustup toolchain install "$RUST" --profile minimal && rustup default "$RUST"
      # A tag that is not the packages' version finds no zip, and so publishes nothing.
      - name: Make the branch that Unity installs from
        run: |
          if git ls-remote --exit-code --heads origin upm; then git fetch origin upm:upm; fi
          cargo xtask unity-branch "dist/groundwork-${GITHUB_REF_NAME#v}-unity.zip"
      - run: gh release create "$GITHUB_REF_NAME" dist/*.zip --verify-tag --notes-file CHANGELOG.md
        env:
          GH_TOKEN: ${{ github.token }}
      - run: git push origin upm "upm-${GITHUB_REF_NAME#v}"
