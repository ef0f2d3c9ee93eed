# Walks every map each night and compares with the accepted run. Copy it to .github/workflows/,
# and linkwalk's walks/nightly.toml to walks/. To accept a night, run it by hand with the box ticked.
#
# Set two repository variables: LINKWALK_GIT, the URL of linkwalk's repository, and
# LINKWALK_REV, the commit of it to use.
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

permissions:
  contents: read

concurrency: linkwalk-nightly

defaults:
  run:
    shell: bash

jobs:
  nightly:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
        with:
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

      # No cache has exactly this key, so the newest one with the prefix is restored.
      - name: Fetch the accepted run
        id: accepted
        uses: actions/cache/restore@v4
        with:
          path: out/nightly/accepted
          key: linkwalk-accepted-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: linkwalk-accepted-

      - name: Walk every map
        env:
          ACCEPT: ${{ inputs.accept }}
        run: |
          flags=(--out out/nightly)
          if [ -f waivers.csv ]; then flags+=(--waivers waivers.csv); fi
          if [ "$ACCEPT" = true ]; then flags+=(--accept); fi
          linkwalk nightly walks/nightly.toml "${flags[@]}" | tee "$GITHUB_STEP_SUMMARY"

      - name: Keep the newly accepted run
        if: inputs.accept || steps.accepted.outputs.cache-matched-key == ''
        uses: actions/cache/save@v4
        with:
          path: out/nightly/accepted
          key: ${{ steps.accepted.outputs.cache-primary-key }}

      - name: Keep tonight's report
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: linkwalk-nightly
          path: out/nightly/tonight
          retention-days: 14
          if-no-files-found: ignore
