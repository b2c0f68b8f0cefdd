# Reviews each change, gates it on new findings, and publishes the audit site to Pages.
# Pages can be public even when the repository is private.
name: clearai

on:
  pull_request:
  push:
    branches: [main, master] # must include the default branch
  workflow_dispatch:

env:
  # Where the Linux release archive of clearai is (an address, or a path in this
  # repository), and its SHA-256. Set the two repository variables, or write
  # the values here.
  CLEARAI_ARCHIVE: ${{ vars.CLEARAI_ARCHIVE }}
  CLEARAI_SHA256: ${{ vars.CLEARAI_SHA256 }}
  # The project's folder in this repository.
  CLEARAI_PROJECT: "{{project}}"

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  audit:
    runs-on: ubuntu-latest
    outputs:
      site: ${{ steps.upload.outcome }}
    steps:
      - uses: actions/checkout@v5
        with:
          # All history, tags and branches, entire/checkpoints/v1 among them.
          fetch-depth: 0
          persist-credentials: false

      - name: Install clearai
        id: install
        run: |
          : "${CLEARAI_ARCHIVE:?set this variable to the address or path of the release archive}"
          : "${CLEARAI_SHA256:?set this variable to the SHA-256 of the release archive}"
          archive="$RUNNER_TEMP/clearai.tar.gz"
          case "$CLEARAI_ARCHIVE" in
            *://*) curl --fail --silent --show-error --location --retry 3 --output "$archive" "$CLEARAI_ARCHIVE" ;;
            *) cp "$CLEARAI_ARCHIVE" "$archive" ;;
          esac
          echo "$CLEARAI_SHA256  $archive" | sha256sum --check --strict
          mkdir -p "$RUNNER_TEMP/clearai"
          tar -xzf "$archive" -C "$RUNNER_TEMP/clearai" --strip-components=1
          echo "$RUNNER_TEMP/clearai" >> "$GITHUB_PATH"

      # A pull request is checked out merged into its base, the first parent. A
      # first push, a forced one and a manual run have no base.
      - name: Find the base
        env:
          BEFORE: ${{ github.event.before }}
        run: |
          if [ "$GITHUB_EVENT_NAME" = pull_request ]; then BEFORE=HEAD^1; fi
          echo "BASE=$(git rev-parse --quiet --verify "$BEFORE^{commit}")" >> "$GITHUB_ENV"

      - name: Keep the cache between runs
        uses: actions/cache@v5
        with:
          path: ~/.cache/clearai
          key: clearai-${{ env.CLEARAI_SHA256 }}-${{ github.sha }}
          restore-keys: clearai-${{ env.CLEARAI_SHA256 }}-

      # Your own tests plug in here. Their results (JUnit XML, go test -json or TAP)
      # outrank what the logs say, and a failed test fails the gate.
      # - name: Test
      #   continue-on-error: true
      #   run: |
      #     echo "RESULTS=$RUNNER_TEMP/results" >> "$GITHUB_ENV"
      #     go test -json ./... > "$RUNNER_TEMP/results"

      # With no base there is no change to review, and every finding counts.
      - name: Review the change
        run: |
          report=(check)
          if [ -n "$BASE" ]; then report=(review "$BASE"); fi
          clearai -C "$CLEARAI_PROJECT" "${report[@]}" ${RESULTS:+--results "$RESULTS"} --format markdown | tee -a "$GITHUB_STEP_SUMMARY"

      - name: Write the review as a page
        id: page
        if: ${{ !cancelled() && env.BASE != '' }}
        run: clearai -C "$CLEARAI_PROJECT" review "$BASE" ${RESULTS:+--results "$RESULTS"} --format html --fail-on never --quiet > "$RUNNER_TEMP/clearai-review.html"

      - name: Upload the review
        if: ${{ !cancelled() && steps.page.outcome == 'success' }}
        uses: actions/upload-artifact@v7
        with:
          name: clearai-review
          path: ${{ runner.temp }}/clearai-review.html

      # This runs after a failed gate too: the site shows what failed. The flag
      # overrides clearai.yaml.
      - name: Build the site
        id: build
        if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        run: clearai -C "$CLEARAI_PROJECT" build ${RESULTS:+--results "$RESULTS"} --transcripts evidence --output "$RUNNER_TEMP/site"

      - name: Upload the site
        id: upload
        if: ${{ !cancelled() && steps.build.outcome == 'success' && github.ref == format('refs/heads/{0}', github.event.repository.default_branch) }}
        uses: actions/upload-pages-artifact@v5
        with:
          path: ${{ runner.temp }}/site
          include-hidden-files: true # the site's manifest lists them

  deploy:
    needs: audit
    if: ${{ !cancelled() && needs.audit.outputs.site == 'success' }}
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    concurrency: pages
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
