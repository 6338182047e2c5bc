name: Book

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    env:
      LNNLIB_CHROMIUM: google-chrome # The runner has it, and Ubuntu's Chromium is a snap.
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          # The install test uses the first. The last is the default.
          python-version: |
            3.15
            3.11
          cache: pip
      - run: .ci/run
      - run: cp _build/book.pdf _build/html/
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html

  publish:
    if: github.ref == 'refs/heads/main'
    needs: check
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      contents: write # For the branch that Colab reads.
      id-token: write
      pages: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          name: github-pages
      - run: tar -xf artifact.tar ./_downloads && .github/publish-notebooks _downloads
