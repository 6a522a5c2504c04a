GOLANGCI_LINT := 2.12.2
TOOLS := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/hearsay/tools
LINTER := $(TOOLS)/golangci-lint-$(GOLANGCI_LINT)/bin/golangci-lint

.PHONY: build dist test soak power lint linter train

build:
	go build -o hearsay ./cmd/hearsay

dist:
	scripts/dist

# A live run lasts its second however little of a core it gets, so several share one. `make lint` vets, and debug data would only slow the linker.
test:
	scripts/install-test-programs
	go test -vet=off -ldflags=-w -parallel 6 -timeout 20m ./...

# The tests of the command, with the long ones: kills, large and many loads, and a queue's rarer failures.
soak:
	scripts/install-test-programs
	go test -count 1 -parallel 6 -timeout 1h ./cmd/hearsay -soak

# Whether live replays see a change, and see none where there is none. It needs an idle machine.
power:
	scripts/install-test-programs
	go test -count 1 -timeout 2h -v -run TestPower ./cmd/hearsay -power

# The linter's cache holds absolute paths, so checkouts that share one get each other's reports.
lint: $(LINTER)
	@unformatted=$$(gofmt -l .); [ -z "$$unformatted" ] || { echo "gofmt would change: $$unformatted"; exit 1; }
	go vet ./...
	GOLANGCI_LINT_CACHE="$(TOOLS)/lint-cache$(CURDIR)" $(LINTER) run ./...

linter: $(LINTER)

# conda-forge's build saves minutes of compiling, where micromamba is at hand.
$(LINTER):
	{ command -v micromamba >/dev/null && micromamba create -y -q -p $(TOOLS)/golangci-lint-$(GOLANGCI_LINT) --override-channels -c conda-forge golangci-lint=$(GOLANGCI_LINT); } || \
		GOBIN=$(dir $(LINTER)) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(GOLANGCI_LINT)

# docs/training.md says what these are. The number after a source is how much it counts: less for made-up mail, for the trainer's
# own "regular" sweeps and for the posts that the layout readers were written for, and most for the worked cases, which must be read exactly.
CORPUS ?= ../shared/corpus
PYTHON ?= python3
train:
	go run ./parser/internal/train -python $(PYTHON) -inboxes '$(INBOXES)' -mail '$(ARCHIVE)' $(TRAIN) \
		$(CORPUS)/training $(CORPUS)/labelled=0.6 $(CORPUS)/made-up=0.6 \
		parser/labelled/lists.jsonl parser/labelled/tests.txtar=2 parser/labelled/written.txtar=0.6 regular=0.2 \
		$(foreach mail,clog hot locks sinval,'$(CORPUS)/labelled/$(mail)-*=5') $(CORRECTIONS)
