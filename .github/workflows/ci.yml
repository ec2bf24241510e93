name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

env:
  PYTHON_VERSION: "3.11"

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ env.PYTHON_VERSION }}
      - if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v2
      - if: runner.os == 'Linux'
        run: .ci/run
      - if: runner.os != 'Linux'
        name: Run the tests that need no window
        shell: bash
        run: pip install uv && uv run --frozen pytest

  build:
    if: github.ref_type == 'tag'
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ env.PYTHON_VERSION }}
      - run: sudo apt-get update && sudo apt-get install -y nsis && pip install uv
      - name: Check that the tag is the version
        run: test "$(uv run --frozen maxiyatzy --version)" = "maxiyatzy ${GITHUB_REF_NAME#v}"
      - run: uv run --frozen --group build python -m tools.build --address "$WEB_ADDRESS"
        env:
          WEB_ADDRESS: ${{ vars.WEB_ADDRESS }}
      - uses: actions/upload-artifact@v7
        with:
          name: downloads
          path: dist/
          compression-level: 0

  start-on-macos:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: macos-latest, target: macos-apple-silicon }
          - { system: macos-15-intel, target: macos-intel }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 10
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: downloads
      - run: |
          ditto -x -k maxiyatzy-*-${{ matrix.target }}.zip .
          codesign --verify --deep --strict --verbose "Maxi Yatzy.app"
          "Maxi Yatzy.app/Contents/MacOS/maxiyatzy" advise 666666

  start-on-windows:
    needs: build
    runs-on: windows-latest
    timeout-minutes: 10
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: downloads
      - run: |
          Start-Process -Wait (Get-Item maxiyatzy-*-setup.exe) /S
          & "$env:LOCALAPPDATA\Programs\Maxi Yatzy\maxiyatzy.com" advise 666666

  release:
    needs: [test, start-on-macos, start-on-windows]
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: downloads
      - run: gh release create "$GITHUB_REF_NAME" --title "Maxi Yatzy ${GITHUB_REF_NAME#v}" --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
