# On a version tag: builds a program and a wheel for each platform, tries both, and attaches them to a release.
name: Release
on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-22.04, name: linux-x86_64 }
          - { os: ubuntu-22.04-arm, name: linux-aarch64 }
          - { os: macos-latest, name: macos-aarch64 }
          - { os: windows-latest, name: windows-x86_64 }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - name: Build the program, with its man page and completions
        run: |
          cargo install --locked --path . --root pkadvise
          pkadvise/bin/pkadvise samples/orders.jsonl
          pkadvise/bin/pkadvise man > pkadvise/pkadvise.1
          for shell in bash zsh fish powershell; do
            pkadvise/bin/pkadvise completions "$shell" > "pkadvise/completions.$shell"
          done
          cp LICENSE README.md pkadvise/
          mkdir dist
          tar -czf "dist/pkadvise-${{ matrix.name }}.tar.gz" --exclude '.crates*' pkadvise
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          args: --release --locked --out dist
          manylinux: "2_28"
      - name: Try the wheel
        run: pip install dist/*.whl && pkadvise samples/orders.jsonl
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: dist

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
