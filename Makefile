EXAMPLES := examples/widget-controller examples/lamp-controller
DIST ?= dist
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
PLATFORMS ?= $(foreach system,linux darwin windows,$(system)/amd64 $(system)/arm64)
export PATH := $(CURDIR)/.tools/main/bin:$(PATH)$(if $(KUBEBUILDER_ASSETS),:$(KUBEBUILDER_ASSETS))

.PHONY: help build dist test race fuzz golden e2e survey bench bench-growth bench-verify bench-delete lint vet tools

help: ## List the targets
	@awk -F ':.*## ' '/^[-a-z0-9]+:.*## / {printf "%-13s %s\n", $$1, $$2}' Makefile

build: ## Build bin/bundle-gen
	go build -o bin/bundle-gen ./cmd/bundle-gen

dist: ## Build the release archives into dist; VERSION and PLATFORMS choose which
	go run ./hack/dist "$(DIST)" "$(VERSION)" $(PLATFORMS)

# `make vet` has all the checks that `go test` would run first.
test: ## Run the tests that need only Go
	go test -vet=off -timeout 30m ./...

# By default the detector sleeps for a second as a program ends, and the tests start many.
# The programs that tests build keep the caller's CGO_ENABLED, and so what `make test` compiled for them.
race: ## Run the quicker of those tests with the race detector, which needs a C compiler
	CGO_ENABLED=1 GORACE=atexit_sleep_ms=0 go test -vet=off -race -short -timeout 30m \
	  -exec 'env CGO_ENABLED=$(shell go env CGO_ENABLED)' ./...

fuzz: ## Fuzz each parser for FUZZTIME; commit what it finds
	grep -rHo --include '*_test.go' '^func Fuzz[A-Za-z]*' generator internal | while IFS=': ' read -r file _ name; do \
	  go test "./$$(dirname "$$file")" -run '^$$' -fuzz "^$$name\$$" -fuzztime $(or $(FUZZTIME),30s) -fuzzminimizetime 100x || exit; \
	done

golden: ## Rewrite the golden files, the examples' bundles and the docs' tables; read the diff
	go test ./generator -run 'TestGolden|TestTheDocsListEach' -update
	go run ./cmd/bundle-gen generate $(EXAMPLES)

e2e: tools ## Test against real Helm, kustomize and a control plane on loopback
	go test -vet=off -tags e2e -count=1 -timeout 70m -v ./e2e $(ARGS)

survey: tools ## Adopt and install each operator whose checkout is in DIR, and print a table
	@test -d "$(DIR)" || { echo "name a folder of checkouts, as in: make survey DIR=../operators" >&2; exit 2; }
	BUNDLE_GEN_SURVEY="$$(cd "$(DIR)" && pwd)" go test -tags e2e -count=1 -timeout 0 -v ./e2e -run TestSurvey $(ARGS)

bench: ## Measure generate beside the tools that it replaces; CONTROLLER=DIR takes a real one
	BUNDLE_GEN_CONTROLLER="$(if $(CONTROLLER),$$(cd "$(CONTROLLER)" && pwd))" go test ./cmd/bundle-gen -run '^$$' -bench Pipeline -benchtime 21x

bench-growth: ## Measure what larger input, a fleet and migrate cost
	go test ./cmd/bundle-gen ./generator -p 1 -run '^$$' -bench 'Growth|Fleet|Migrate' -benchtime 3x

bench-verify: tools ## Measure verify on the example; RUNS=N repeats it, and fails if one run does
	go test ./cmd/bundle-gen -run '^$$' -bench Verify -benchtime $(or $(RUNS),3)x -timeout 0 $(ARGS)

bench-delete: tools ## Measure a guarded delete on the API server, with 200 and 2,000 referrers
	go test -tags e2e ./e2e -run '^$$' -bench Delete -benchtime 20x

# The linter's cache holds paths, but is keyed by content. Shared with another checkout, it reports that one's files.
lint: export GOLANGCI_LINT_CACHE := $(CURDIR)/.tools/lint-cache
lint: tools ## Run golangci-lint on all code
	env golangci-lint run ./...
	for example in $(EXAMPLES); do (cd $$example && golangci-lint run ./...) || exit; done

vet: ## Run go vet on all code
	go vet -tags e2e ./...
	for example in $(EXAMPLES); do go vet -C $$example ./... || exit; done

tools: ## Install what e2e and lint need into .tools
	hack/tools.sh
