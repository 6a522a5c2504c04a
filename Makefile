GOLANGCI_LINT := 2.12.2
TOOLS := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/hearsay/tools
LINTER := $(TOOLS)/golangci-lint-$(GOLANGCI_LINT)/bin/golangci-lint

.PHONY: build dist test lint

build:
	go build -o hearsay ./cmd/hearsay

dist:
	scripts/dist

# One package at a time, since some replay tests measure speed. Many others mostly wait, so several share a core.
test:
	scripts/install-test-programs
	go test -p 1 -parallel 3 -timeout 20m ./...

# The linter's cache holds absolute paths, so checkouts that share one get each other's reports.
lint: $(LINTER)
	@unformatted=$$(gofmt -l .); [ -z "$$unformatted" ] || { echo "gofmt would change: $$unformatted"; exit 1; }
	go vet ./...
	GOLANGCI_LINT_CACHE="$(TOOLS)/lint-cache$(CURDIR)" $(LINTER) run ./...

# conda-forge's build saves minutes of compiling, where micromamba is at hand.
$(LINTER):
	{ command -v micromamba >/dev/null && micromamba create -y -q -p $(TOOLS)/golangci-lint-$(GOLANGCI_LINT) --override-channels -c conda-forge golangci-lint=$(GOLANGCI_LINT); } || \
		GOBIN=$(dir $(LINTER)) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(GOLANGCI_LINT)
