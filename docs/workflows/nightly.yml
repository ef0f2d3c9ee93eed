# Walks every map each night and compares with the accepted run. Copy it to .github/workflows/,
# and linkwalk's walks/nightly.toml to walks/. To accept a night, run it by hand with the box ticked.
#
# Fill in LINKWALK_GIT and LINKWALK_REV below, as in premerge.yml.
name: Nightly bot links

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
    inputs:
      accept:
        description: Make this run the accepted one
        type: boolean
        default: false
      allow-removed:
        description: Accept that a map is gone
        type: boolean
        default: false

permissions:
  contents: read

concurrency: linkwalk-nightly

env:
  # The URL of linkwalk's repository, and the commit of it to use.
  LINKWALK_GIT: ""
  LINKWALK_REV: ""

defaults:
  run:
    shell: bash

jobs:
  nightly:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v6
        with:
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

      # No cache has exactly this key, so the newest one with the prefix is restored.
      - name: Fetch the accepted run
        id: accepted
        uses: actions/cache/restore@v5
        with:
          path: out/nightly/accepted
          key: linkwalk-accepted-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: linkwalk-accepted-

      - name: Walk every map
        env:
          ACCEPT: ${{ inputs.accept }}
          ALLOW_REMOVED: ${{ inputs.allow-removed }}
        run: |
          flags=(--out out/nightly)
          if [ -f waivers.csv ]; then flags+=(--waivers waivers.csv); fi
          if [ "$ACCEPT" = true ]; then flags+=(--accept); fi
          if [ "$ALLOW_REMOVED" = true ]; then flags+=(--allow-removed); fi
          linkwalk nightly walks/nightly.toml "${flags[@]}" | tee "$GITHUB_STEP_SUMMARY"

      # Even a night that shows harm may have added a new map to it.
      - name: Keep the accepted run
        if: ${{ !cancelled() && hashFiles('out/nightly/accepted/run.json') != '' }}
        uses: actions/cache/save@v5
        with:
          path: out/nightly/accepted
          key: ${{ steps.accepted.outputs.cache-primary-key }}

      - name: Keep tonight's report
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: linkwalk-nightly
          path: out/nightly/tonight
          retention-days: 14
          if-no-files-found: ignore
