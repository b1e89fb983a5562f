name: Performance
on: pull_request

permissions:
  contents: read

jobs:
  compare:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0  # The merge base must be there.

      - name: Install perf and perfdelta
        env:
          PERFDELTA_REPOSITORY: ${{ vars.PERFDELTA_REPOSITORY }}  # Where you clone perfdelta from.
        run: |
          sudo apt-get update
          sudo apt-get install -y "linux-tools-$(uname -r)"
          sudo sysctl kernel.perf_event_paranoid=1
          git clone --depth 1 "$PERFDELTA_REPOSITORY" "$RUNNER_TEMP/perfdelta"
          "$RUNNER_TEMP/perfdelta/scripts/bootstrap" all
          echo "$RUNNER_TEMP/perfdelta/build" >>"$GITHUB_PATH"

      - name: Compare with the base
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: |
          perfdelta run --revs "$BASE...HEAD" --build 'make bench' --interleave \
            --fail-above 5 --max-time 600 --keep "$RUNNER_TEMP/runs" \
            --format=markdown ./bench >>"$GITHUB_STEP_SUMMARY" || test $? = 3

      - name: Make the page
        if: ${{ !cancelled() }}
        run: |
          perfdelta diff "$RUNNER_TEMP"/runs/old-* --vs "$RUNNER_TEMP"/runs/new-* \
            --format=html --output "$RUNNER_TEMP/perfdelta.html"

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: perfdelta
          path: ${{ runner.temp }}/perfdelta.html
