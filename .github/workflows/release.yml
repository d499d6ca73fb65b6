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
          # A program needs the glibc that it was built with, or a later one. Debian 11 has 2.31.
          - { os: ubuntu-24.04, container: "rust:1-bullseye", target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, container: "rust:1-bullseye", target: aarch64-unknown-linux-gnu }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, ending: .exe }
          - { os: macos-latest, target: aarch64-apple-darwin }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      ENDING: ${{ matrix.ending }}
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install 1.95 --profile minimal --target "$TARGET"
      - run: cargo +1.95 build --release --locked --target "$TARGET"
      - name: Pack
        run: |
          name=rowsmith-$GITHUB_REF_NAME-$TARGET
          mkdir -p "$name/completions"
          cp -R "target/$TARGET/release/"rowsmith{,-bot}"$ENDING" README.md LICENSE configs docs "$name"
          "$name/rowsmith" bench --depth 6
          for shell in bash fish powershell zsh; do
            "$name/rowsmith" completions "$shell" > "$name/completions/$shell"
          done
          if [ -n "$ENDING" ]; then 7z a "$name.zip" "$name"; else tar czf "$name.tar.gz" "$name"; fi
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: |
            rowsmith-*.zip
            rowsmith-*.tar.gz

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: |
          sha256sum rowsmith-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes rowsmith-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
