# docs/install.md and docs/testing.md describe these targets.

CACHE := $(or $(DEXWRIGHT_TEST_CACHE),$(or $(XDG_CACHE_HOME),$(HOME)/.cache)/dexwright-test)
WITH_ART := PATH="$(CACHE)/artrun/bin:$$PATH"
LEFT_OUT := $(CURDIR)/build/left-out.txt

PKGS ?= ./...
FUZZTIME ?= 10s
BENCHFLAGS ?=

PREFIX ?= /usr/local
DIST ?= dist
TARGETS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
GRADLE ?= gradle

# Within quotes the shell would not expand the ~ of PREFIX=~/.local.
ROOT = $(DESTDIR)$(if $(filter ~%,$(firstword $(PREFIX))),$(subst ~,$(HOME),$(PREFIX)),$(PREFIX))
COMPLETIONS := bash-completion/completions/dexwright.bash zsh/site-functions/_dexwright fish/vendor_completions.d/dexwright.fish

.PHONY: build install uninstall dist demo quick test test-everything lint runtime sample bench fuzz clean

build:
	CGO_ENABLED=0 go build -o bin/dexwright ./cmd/dexwright

install: build
	mkdir -p "$(ROOT)/bin"
	install -m 755 bin/dexwright "$(ROOT)/bin/dexwright"
	set -e; for file in $(COMPLETIONS); do \
		mkdir -p "$(ROOT)/share/$${file%/*}"; \
		install -m 644 "cmd/dexwright/completions/$${file##*/}" "$(ROOT)/share/$$file"; \
	done

uninstall:
	rm -f "$(ROOT)/bin/dexwright" $(foreach file,$(COMPLETIONS),"$(ROOT)/share/$(file)")

dist:
	CGO_ENABLED=0 go run ./internal/dist -o "$(DIST)" -targets "$(TARGETS)" -gradle "$(GRADLE)"

demo: build
	@mkdir -p build
	bin/dexwright instrument testapks/sample/sample.apk -o build/sample-instrumented.apk

quick:
	go test -short $(PKGS)

# go test starts packages in the order given. Begun last, the slowest would leave a core idle.
SLOWEST = $(if $(filter ./...,$(PKGS)),./testapks/...)
TIMEOUT = 40m

test:
	testapks/setup.sh
	@mkdir -p build && rm -f "$(LEFT_OUT)"
	@DEXWRIGHT_TEST_LEFT_OUT="$(LEFT_OUT)" go test -count=1 -timeout $(TIMEOUT) $(SLOWEST) $(PKGS); status=$$?; \
	if [ -s "$(LEFT_OUT)" ]; then \
		echo; echo "Left out, because this machine lacks what they need:"; \
		sed 's,/[^:]*:,:,; s/^/    /' "$(LEFT_OUT)" | sort -u; \
	fi; exit $$status

test-everything:
	DEXWRIGHT_TEST_EVERYTHING=1 $(MAKE) test TIMEOUT=2h

lint:
	testapks/setup.sh linter
	@unformatted=$$(gofmt -l .) && [ -z "$$unformatted" ] || { echo "Run gofmt -w on:" $$unformatted; exit 1; }
	go vet $(PKGS)
	"$(CACHE)/linter/bin/golangci-lint" run $(PKGS)
	testapks/lint-java.sh "$(CACHE)"

runtime:
	testapks/setup.sh packages art
	$(WITH_ART) runtime/build.sh
	$(WITH_ART) runtime/offload/build.sh

sample:
	testapks/setup.sh packages art
	$(WITH_ART) testapks/sample/build.sh

bench: build
	testapks/setup.sh packages corpus art workloads jacoco android peers
	go run ./testapks/bench $(BENCHFLAGS)

# go test fuzzes one target at a time. By default it may spend a whole short run on minimising one input.
fuzz:
	@set -e; packages=$$(go list $(PKGS)); for package in $$packages; do \
		targets=$$(go test -list '^Fuzz' $$package) || { echo "$$targets"; exit 1; }; \
		for target in $$(echo "$$targets" | grep '^Fuzz'); do \
			echo "$$package $$target"; \
			go test -short -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 1x -fuzzminimizetime 200x $$package; \
		done; \
	done

clean:
	rm -rf bin build dist
