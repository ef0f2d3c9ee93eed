# Checks each pull request of a map repository for harm to bots. Copy it to .github/workflows/.
#
# Set two repository variables: LINKWALK_GIT, the URL of linkwalk's repository, and
# LINKWALK_REV, the commit of it to use.
name: Bot links

# No filter by path: a required check that never starts blocks the pull request.
on:
  pull_request:
    types: [opened, synchronize, reopened, labeled, unlabeled]

permissions:
  contents: read

concurrency:
  group: linkwalk-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  premerge:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      # This is the pull request merged into its target, so the first parent is the base.
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2
          lfs: true

      - id: installed
        uses: actions/cache/restore@v4
        with:
          path: ~/.cargo/bin/linkwalk
          key: linkwalk-${{ runner.os }}-${{ vars.LINKWALK_REV }}
      - name: Build linkwalk
        if: steps.installed.outputs.cache-hit != 'true'
        env:
          LINKWALK_GIT: ${{ vars.LINKWALK_GIT }}
          LINKWALK_REV: ${{ vars.LINKWALK_REV }}
        run: cargo install --locked --git "${LINKWALK_GIT:?}" --rev "${LINKWALK_REV:?}" linkwalk
      - if: steps.installed.outputs.cache-hit != 'true'
        uses: actions/cache/save@v4
        with:
          path: ~/.cargo/bin/linkwalk
          key: ${{ steps.installed.outputs.cache-primary-key }}

      - name: Walk what changed
        env:
          ALLOW_REMOVED: ${{ contains(github.event.pull_request.labels.*.name, 'removes-a-map') }}
        run: |
          flags=(--out "$RUNNER_TEMP/premerge")
          if [ -f waivers.csv ]; then flags+=(--waivers waivers.csv); fi
          if [ "$ALLOW_REMOVED" = true ]; then flags+=(--allow-removed); fi
          linkwalk premerge 'HEAD^1' "${flags[@]}" | tee "$GITHUB_STEP_SUMMARY"

      - name: Keep the report of a failed check
        if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: linkwalk-premerge
          path: ${{ runner.temp }}/premerge
          if-no-files-found: ignore
