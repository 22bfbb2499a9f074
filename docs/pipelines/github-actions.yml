# Audits an export on every pull request, and puts the report in the job summary.
name: Partition key audit
on: pull_request

permissions:
  contents: read

jobs:
  audit:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: Install pkadvise
        # Set this repository variable to the address of a release's Linux wheel.
        run: pipx install "$WHEEL"
        env:
          WHEEL: ${{ vars.PKADVISE_WHEEL }}
      - name: Audit
        run: |
          pkadvise audit export/ --key /tenantId,/userId --size 1TB \
            --places places.jsonl --format markdown >> "$GITHUB_STEP_SUMMARY"
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: offending-places
          path: places.jsonl
