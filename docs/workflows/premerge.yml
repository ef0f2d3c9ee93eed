# Checks each pull request of a map repository for harm to bots. Copy it to .github/workflows/.
#
# Fill in LINKWALK_GIT and LINKWALK_REV below. They are not repository variables, because a pull
# request from a fork may not be given those.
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

env:
  # The URL of linkwalk's repository, and the commit of it to use.
  LINKWALK_GIT: ""
  LINKWALK_REV: ""

defaults:
  run:
    shell: bash

jobs:
  premerge:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      # This is the pull request merged into its target, so the first parent is the base.
      - uses: actions/checkout@v6
        with:
          fetch-depth: 2
          lfs: true

      - id: installed
        uses: actions/cache/restore@v5
        with:
          path: ~/.cargo/bin/linkwalk
          key: linkwalk-${{ runner.os }}-${{ env.LINKWALK_REV }}
      - name: Build linkwalk
        if: steps.installed.outputs.cache-hit != 'true'
        run: cargo install --locked --git "${LINKWALK_GIT:?fill it in}" --rev "${LINKWALK_REV:?fill it in}" linkwalk
      - if: steps.installed.outputs.cache-hit != 'true'
        uses: actions/cache/save@v5
        with:
          path: ~/.cargo/bin/linkwalk
          key: ${{ steps.installed.outputs.cache-primary-key }}

      - name: Walk what changed
        env:
          ALLOW_REMOVED: ${{ contains(github.event.pull_request.labels.*.name, 'removes-a-map') }}
        run: |
          flags=()
          if [ -f waivers.csv ]; then flags+=(--waivers waivers.csv); fi
          if [ "$ALLOW_REMOVED" = true ]; then flags+=(--allow-removed); fi
          linkwalk premerge 'HEAD^1' "${flags[@]}" | tee "$GITHUB_STEP_SUMMARY"

      # Without --out the check walks less, which keeps a passing one quick.
      - name: Walk both sides of a failed check in full
        if: failure()
        run: linkwalk premerge 'HEAD^1' --out "$RUNNER_TEMP/premerge" > /dev/null || true

      - name: Keep the report of a failed check
        if: failure()
        uses: actions/upload-artifact@v7
        with:
          name: linkwalk-premerge
          path: ${{ runner.temp }}/premerge
          if-no-files-found: ignore
