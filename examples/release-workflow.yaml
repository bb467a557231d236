# Copy this to .github/workflows/bundles.yaml in a controller's repository.
name: bundles
on:
  pull_request:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
    - uses: actions/checkout@v5
      with:
        fetch-depth: 0 # diff needs the last tag
    - uses: actions/setup-go@v6
      with:
        go-version-file: go.mod
    - uses: bundle-gen/bundle-gen@main # pin this to a tag or a commit
      with:
        args: generate --check
    - run: bundle-gen lint -o github
    - name: Compare with the last release
      shell: bash
      run: |
        if last=$(git describe --tags --abbrev=0 --match 'v*' HEAD^ 2>/dev/null); then
          bundle-gen diff "git:$last" . --fail-on widening -o markdown | tee -a "$GITHUB_STEP_SUMMARY"
        fi

  verify:
    runs-on: ubuntu-latest
    steps:
    - uses: actions/checkout@v5
    - uses: actions/setup-go@v6
      with:
        go-version-file: go.mod
    - uses: bundle-gen/bundle-gen@main
      with:
        args: verify --format helm -o github --logs verify-logs
    - if: failure()
      uses: actions/upload-artifact@v4
      with:
        name: verify-logs
        path: verify-logs

  release:
    if: github.ref_type == 'tag'
    needs: [check, verify]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      REGISTRY: registry.example.com
    steps:
    - uses: actions/checkout@v5
    - uses: actions/setup-go@v6
      with:
        go-version-file: go.mod
    - uses: bundle-gen/bundle-gen@main
      with:
        args: ""
    - run: bundle-gen release --version "$GITHUB_REF_NAME" --out dist
    - name: Push the chart
      env:
        PASSWORD: ${{ secrets.REGISTRY_PASSWORD }}
      run: |
        helm registry login "$REGISTRY" --username ci --password-stdin <<<"$PASSWORD"
        for chart in dist/*.tgz; do helm push "$chart" "oci://$REGISTRY/charts"; done
    - run: gh release create "$GITHUB_REF_NAME" dist/*
