name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
      - run: rustup update stable --no-self-update && rustup default stable
      - uses: Swatinem/rust-cache@v2
      - run: cargo test --locked
      - run: cargo run --locked -- walk --rules stock,all --trials 5 --out out/sample
      - uses: actions/upload-artifact@v7
        with:
          name: tables-${{ matrix.os }}
          path: out/sample/*.csv
          if-no-files-found: error

  same-tables:
    name: Linux and Windows give the same tables
    needs: test
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: tables-*
      - run: diff --recursive tables-ubuntu-latest tables-windows-latest

  install:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - run: rustup update stable --no-self-update && rustup default stable
      - run: .ci/package
