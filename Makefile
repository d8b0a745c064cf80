# `make help` lists the targets; docs/internals/development.md explains the build.
# Rules use relative paths only, so that the checkout's own path may hold a space.

BUILD ?= build
PREFIX ?= $(if $(filter 0,$(shell id -u)),/usr/local,$(HOME)/.local)
OFFICE ?= $(firstword $(patsubst %/sdk,%,$(wildcard /usr/lib*/libreoffice/sdk /opt/libreoffice*/sdk)) /usr/lib/libreoffice)
# The distribution's Python modules belong to this one, whatever comes first on PATH.
PYTHON ?= /usr/bin/python3

ifneq ($(words $(BUILD)),1)
$(error BUILD must be one folder with no space in its name, not "$(BUILD)")
endif

VERSION := $(shell sed -n 's/.*<version value="\(.*\)".*/\1/p' description.xml)

ifeq ($(MAKELEVEL),0)
MAKEFLAGS += --jobs=$(or $(JOBS),$(shell nproc))
endif
MAKEFLAGS += --no-builtin-rules --no-print-directory
.DELETE_ON_ERROR:
.SECONDEXPANSION:
.DEFAULT_GOAL := all
export PYTHONPYCACHEPREFIX := $(abspath $(BUILD))/pycache

# `make V=1` shows each command in full.
Q := $(if $(V),,@)
# Starts a recipe: says what is being made and makes its folder.
announce = @printf '  %-8s %s\n' '$1' '$@' && mkdir -p $(@D)
# Moves $@.new into place unless nothing changed, so that dependents aren't rebuilt.
keep_if_changed = if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

SYSTEM_PACKAGES := $(BUILD)/system-packages
$(SYSTEM_PACKAGES): scripts/system-packages.txt
	$(Q)scripts/install-system-packages build
	$(Q)mkdir -p $(@D) && touch $@

include make/compile.mk oxt/package.mk make/test.mk make/bench.mk make/lint.mk
include make/differential.mk make/verify.mk make/generated.mk make/mutants.mk make/chat.mk make/laws.mk

.PHONY: all cli demo install uninstall clean help FORCE

all: oxt cli ## Build the extension and the command

cli: $(COMMAND) $(RELEASE_OXT) ## Build the command, build/bin/pyforcalc

demo: cli ## Compute examples/basics.fods in a private office and print it
	$(Q)$(COMMAND) run examples/basics.fods --sheet Sales -o $(BUILD)/basics.csv
	$(Q)echo && $(PYTHON) scripts/print_csv.py $(BUILD)/basics.csv

# Root installs for every user: unopkg refuses anything else.
UNOPKG_SCOPE = $(if $(filter 0,$(shell id -u)),--shared)

install: cli ## Add the extension to LibreOffice, and the command to PREFIX/bin
	$(if $(DESTDIR),,"$(OFFICE)/program/unopkg" add --force $(UNOPKG_SCOPE) $(RELEASE_OXT))
	rm -rf "$(DESTDIR)$(PREFIX)/lib/pyforcalc"
	install -d "$(DESTDIR)$(PREFIX)/lib"
	cp -R --preserve=mode $(RELEASE_PACKAGE) "$(DESTDIR)$(PREFIX)/lib/pyforcalc"
	install -D $(COMMAND) "$(DESTDIR)$(PREFIX)/bin/pyforcalc"

uninstall: ## Reverse `make install`
	rm -rf "$(DESTDIR)$(PREFIX)/bin/pyforcalc" "$(DESTDIR)$(PREFIX)/lib/pyforcalc"
ifndef DESTDIR
	$(Q)installed=$$("$(OFFICE)/program/unopkg" list $(UNOPKG_SCOPE)) && case "$$installed" in \
	    *"Identifier: org.pyforcalc"*) "$(OFFICE)/program/unopkg" remove $(UNOPKG_SCOPE) org.pyforcalc ;; esac
endif

# BUILD may be any folder, so delete by name.
BUILD_OUTPUTS := $(VARIANTS) bench first-release units include python pycache pytest mypy ruff bin/pyforcalc lib/pyforcalc types.idl \
    types.rdb pyforcalc.oxt pyforcalc-dev.oxt package-sources system-packages basics.csv generated fuzz mcp-clients proofs \
    screens verify
clean: ## Delete what the build made
	$(if $(wildcard $(SYSTEM_PACKAGES)),rm -rf $(addprefix $(BUILD)/,$(BUILD_OUTPUTS)))
	$(Q)rmdir $(BUILD)/bin $(BUILD)/lib $(BUILD) 2>/dev/null || true

help: ## List the targets
	@sed -n 's/^\([a-z_.-]*\):.* ## /\1|/p' $(filter-out %.d,$(MAKEFILE_LIST)) | awk -F'|' '{printf "  %-22s %s\n", $$1, $$2}'
