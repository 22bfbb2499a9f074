# Audits an export in Blob Storage, and puts the report on the run's summary page.
# Set PKADVISE_WHEEL to the address of a release's Linux wheel, and the secret EXPORT_SAS_URL.
pool:
  vmImage: ubuntu-latest

steps:
  - bash: pipx install "$PKADVISE_WHEEL"
    displayName: Install pkadvise
  - bash: |
      status=0
      pkadvise audit "$EXPORT" --key /tenantId,/userId --output audit.md || status=$?
      if [ -f audit.md ]; then echo "##vso[task.uploadsummary]$PWD/audit.md"; fi
      exit $status
    displayName: Audit
    env:
      EXPORT: $(EXPORT_SAS_URL)
