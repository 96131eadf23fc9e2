# Builds and tries a wheel on each system, and attaches them all to a tag's release.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  wheel:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Linux that is offered, since a wheel needs its builder's glibc or a newer one.
        system: [ubuntu-22.04, ubuntu-22.04-arm, macos-15-intel, macos-15]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup toolchain install 1.95.0 --profile minimal && rustup default 1.95.0
      - run: scripts/build-wheel dist
      - name: Play a Python bot, and verify games that another machine stored
        run: |
          pip install dist/*.whl
          cp host/tests/fixtures/revision-1.db "$RUNNER_TEMP"
          cd "$RUNNER_TEMP"
          ratrace verify --results revision-1.db
          ratrace new cat tom --language python
          ratrace run tom/tournament.toml
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: dist/*.whl

  publish:
    if: github.ref_type == 'tag'
    needs: wheel
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" ./*.whl --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
