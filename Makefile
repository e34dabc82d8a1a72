# make run opens the window on an example. The other targets are for development.

GO ?= go
VERSION := $(shell sed -n 's/^ *Version = "\(.*\)"/\1/p' FyneApp.toml)
LDFLAGS := -s -w -X cultivar/ui/cli.Version=$(VERSION)
PARTS ?= desktop headless
EXAMPLE ?= orbits
PROJECT ?= $(HOME)/Cultivar/$(EXAMPLE)
HAS_DISPLAY := $(or $(filter Darwin,$(shell uname)),$(DISPLAY),$(WAYLAND_DISPLAY))

.PHONY: run build headless deps test integration lint bench bench-peers package clean

ifneq ($(HAS_DISPLAY),)
run: build
	@[ -e "$(PROJECT)/config.json" ] || bin/cultivar new $(EXAMPLE) "$(PROJECT)" >/dev/null
	bin/cultivar "$(PROJECT)"
else
run: headless
	@echo "There is no display, so the example runs in this terminal."
	@[ -e "$(PROJECT)/config.json" ] || bin/cultivar-headless new $(EXAMPLE) "$(PROJECT)" >/dev/null
	bin/cultivar-headless run --new "$(PROJECT)"
endif

deps:
	@sh .ci/build-deps.sh

build: deps
	@[ -e bin/cultivar ] || echo "The first build takes a few minutes."
	$(GO) build -ldflags '$(LDFLAGS)' -o bin/cultivar .

headless:
	CGO_ENABLED=0 $(GO) build -tags headless -ldflags '$(LDFLAGS)' -o bin/cultivar-headless .

test:
	@sh .ci/build-deps.sh test
	$(GO) test ./...

integration: deps
	$(GO) test -tags integration -timeout 15m -run Integration ./...

lint:
	@bash .ci/lint.sh

bench: deps
	$(GO) test -p 1 -run '^$$' -bench . -timeout 2h ./...
	@if command -v Xvfb >/dev/null; then $(GO) test -tags integration -run '^$$' -bench 'Window|Launch|Idle' -benchtime 1x ./ui ./ui/editor; fi
	@if command -v micromamba >/dev/null; then $(MAKE) bench-peers; fi

# Runs the peers beside Cultivar. It needs micromamba, and takes a quarter of an hour.
bench-peers:
	@for script in .ci/peers/*.sh; do bash $$script || exit; done

package: build
	bash .ci/package.sh $(PARTS)

clean:
	rm -rf bin dist
