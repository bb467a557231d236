- id: bundle-gen
  name: bundle-gen generate
  description: Bring the bundles of every service up to date.
  entry: bundle-gen generate ./...
  language: golang
  pass_filenames: false
  always_run: true
- id: bundle-gen-check
  name: bundle-gen generate --check
  description: Fail if a service's bundles are out of date.
  entry: bundle-gen generate --check ./...
  language: golang
  pass_filenames: false
  always_run: true
- id: bundle-gen-lint
  name: bundle-gen lint
  description: Lint the service at the root, or the one that args names.
  entry: bundle-gen lint
  language: golang
  pass_filenames: false
  always_run: true
