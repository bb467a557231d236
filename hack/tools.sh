#!/usr/bin/env bash
# Installs the programs that `make e2e` and `make lint` need into .tools, from
# conda-forge. Where they are all on the PATH already, it does nothing.
set -euo pipefail
cd "$(dirname "$0")/.."
PATH="$PWD/.tools/main/bin:$PATH${KUBEBUILDER_ASSETS:+:$KUBEBUILDER_ASSETS}"

install() {
  if ! command -v micromamba >/dev/null; then
    echo "$1 is missing; install it, or install micromamba so that this script can" >&2
    exit 1
  fi
  rm -rf ".tools/$2" # it may hold only the links below, and micromamba refuses a folder that it did not make
  micromamba create --yes --quiet --override-channels --channel conda-forge --prefix "$PWD/.tools/$2" "${@:3}"
}

for program in etcd kube-apiserver kube-controller-manager kubectl helm kustomize golangci-lint; do
  command -v "$program" >/dev/null || install "$program" main \
    kubernetes-server=1.34.3 kubernetes-client=1.34.3 etcd=3.4.16 kubernetes-helm=4.2.0 kustomize=5.8.1 golangci-lint=2.12.2
done
if ! command -v actionlint >/dev/null; then
  install actionlint actionlint actionlint=1.7.12
  mkdir -p .tools/main/bin
  ln -sf ../../actionlint/bin/actionlint .tools/main/bin/actionlint
fi
if ! command -v helm3 >/dev/null; then
  install helm3 helm3 kubernetes-helm=3.19.0
  mkdir -p .tools/main/bin
  ln -sf ../../helm3/bin/helm .tools/main/bin/helm3
fi
