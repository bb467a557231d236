name: bundle-gen
description: Build bundle-gen, put it on the PATH, and run one of its commands.
inputs:
  args:
    description: The command and its flags. Quotes group words; nothing is expanded. Empty only installs.
    default: generate --check ./... -o github
  working-directory:
    description: Where to run it.
    default: .
runs:
  using: composite
  steps:
  - name: Build bundle-gen
    shell: bash
    # The job's Go fetches the toolchain that go.mod asks for.
    run: |
      bin="$RUNNER_TEMP/bundle-gen"
      if [ ! -d "$bin" ]; then
        GOTOOLCHAIN=auto GOWORK=off go build -C "$GITHUB_ACTION_PATH" -o "$bin/" ./cmd/bundle-gen
        echo "$bin" >>"$GITHUB_PATH"
      fi
  - name: Let verify isolate the controller
    # GitHub's Ubuntu restricts user namespaces. A runner of your own keeps its settings.
    if: startsWith(inputs.args, 'verify') && runner.os == 'Linux' && runner.environment == 'github-hosted'
    shell: bash
    run: |
      setting=kernel.apparmor_restrict_unprivileged_userns
      if [ "$(sysctl -n "$setting" 2>/dev/null)" = 1 ]; then
        sudo sysctl "$setting=0"
      fi
  - name: Run bundle-gen
    if: inputs.args != ''
    shell: bash
    working-directory: ${{ inputs.working-directory }}
    env:
      ARGS: ${{ inputs.args }}
    # xargs splits the words without a shell, and would hide the exit code.
    run: |
      words=()
      xargs printf '%s\0' <<<"$ARGS" >"$RUNNER_TEMP/bundle-gen/args"
      while IFS= read -r -d '' word; do words+=("$word"); done <"$RUNNER_TEMP/bundle-gen/args"
      "$RUNNER_TEMP/bundle-gen/bundle-gen" "${words[@]}"
