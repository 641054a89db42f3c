# Publishes the book. First, under Settings > Pages, set the source to "GitHub Actions".
name: pages
on:
  push:
    branches: [main]
  workflow_dispatch:
permissions:
  contents: read
concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
      - name: Take PyTorch's CPU build
        run: pip install -c constraints.txt torch --index-url https://download.pytorch.org/whl/cpu
      - run: pip install -c constraints.txt -e ".[book]"
      - name: Fetch the published weights, without which two chapters would skip their results
        run: |
          hf download timm/resnet18.a1_in1k model.safetensors
          hf download facebook/dinov2-small model.safetensors
      # Leave EPIPOLE_VIDEO unset: the frames of any video that it names are published.
      - run: jupyter-book build .
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
