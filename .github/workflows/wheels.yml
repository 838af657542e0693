name: Wheels

on:
  push:
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  wheels:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, macos-15-intel, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - run: rustup toolchain install 1.100 --profile minimal && rustup default 1.100
      - uses: PyO3/maturin-action@v1
        with:
          rust-toolchain: "1.100"
          args: --release --locked --out dist
          manylinux: "2_28"
      - name: Run the main job from the wheel
        shell: bash
        run: |
          pip install dist/*.whl
          netportrait compare examples/networks/ring.edges examples/networks/small-world.edges
      - name: Test the wheel
        run: |
          python -m pip install --upgrade pip
          python -m pip install --group test
          python -m pytest --numprocesses auto
      - name: Test the crate on this processor
        run: cargo test --locked --package netportrait --all-features --target-dir "${{ runner.temp }}/target"
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.os }}
          path: dist

  sdist:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: PyO3/maturin-action@v1
        with:
          rust-toolchain: "1.100"
          command: sdist
          args: --out dist
      - uses: actions/upload-artifact@v4
        with:
          name: sdist
          path: dist
