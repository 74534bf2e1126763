# A GitHub Actions workflow for the repository that holds your Hadoop configuration. Copy it to .github/workflows.
# It expects conf/, nodes.csv and trace.parquet there, and the variable YARNSIM_REPOSITORY, which names your copy of yarnsim as owner/name.
name: queues
on:
  pull_request:
    paths: ["conf/**"]
permissions:
  contents: read
jobs:
  judge:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: base
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.YARNSIM_REPOSITORY }}
          path: yarnsim
      - uses: actions/setup-go@v5
        with:
          go-version-file: yarnsim/go.mod
          cache-dependency-path: yarnsim/go.sum
      - name: Install yarnsim
        run: go install ./cmd/yarnsim
        working-directory: yarnsim
      - name: What each queue gains and loses
        run: yarnsim check --conf conf --previous base/conf --cluster nodes.csv --format markdown >> "$GITHUB_STEP_SUMMARY"
      - name: No queue gets more than 10% slower
        run: >
          yarnsim compare trace.parquet --conf base/conf --conf conf --cluster nodes.csv
          --no-worse-than 10% --format markdown >> "$GITHUB_STEP_SUMMARY"
