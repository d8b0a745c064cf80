# Every folder of tests/ that holds test_*.py files is a suite with a target of its own: test-office, test-worker...

# Interpreters that the tests run workers in. Set one to use your own; otherwise it is made on demand.
OWN_BARE := $(abspath $(BUILD))/python/bare/bin/python
OWN_CONDA := $(abspath $(BUILD))/python/conda/bin/python
export PYFORCALC_TEST_PYTHON_BARE ?= $(OWN_BARE)
export PYFORCALC_TEST_PYTHON_CONDA ?= $(OWN_CONDA)
export PYFORCALC_TEST_PYTHON_DEBIAN ?= $(PYTHON)
export PYFORCALC_TEST_BUILD := $(abspath $(BUILD))
export PYFORCALC_TEST_PACKAGE := $(abspath $(DEV_PACKAGE))
export PYFORCALC_TEST_OFFICE := $(OFFICE)

ifeq ($(PYFORCALC_TEST_PYTHON_BARE),$(OWN_BARE))
BARE_PYTHON := $(BUILD)/python/bare/ready
endif
ifeq ($(PYFORCALC_TEST_PYTHON_CONDA),$(OWN_CONDA))
CONDA_PYTHON := $(BUILD)/python/conda/ready
endif
TEST_PYTHONS := $(BARE_PYTHON) $(CONDA_PYTHON)

# A failure here must not hold back the tests that can run; those that need the interpreter fail by themselves.
$(TEST_PYTHONS): $(BUILD)/python/%/ready: scripts/create-test-python | $(SYSTEM_PACKAGES)
	$(call announce,PYTHON)
	-$(Q)scripts/create-test-python $* "$(abspath $(@D))" && touch $@

.PHONY: test-pythons
test-pythons: $(TEST_PYTHONS)

SUITES := $(sort $(patsubst tests/%/,test-%,$(dir $(wildcard tests/*/test_*.py))))
TESTED := $(RELEASE_OXT) $(DEV_OXT) $(COMMAND)
BUILT_FIRST := $(TESTED) $(BUILD)/dev/unit-tests $(BUILD)/sanitize/unit-tests
UNIT_TEST_RUNS := test-cpp-dev test-cpp-sanitize
.PHONY: test soak test-cpp $(UNIT_TEST_RUNS) $(SUITES)

# ALONGSIDE names more targets for the same parallel run. Make puts off a job while it checks what that depends on, so
# the programs are built first and then taken as they are. That lets the longest suites start at once.
test: ## Install what is missing, then run every test
	$(Q)scripts/install-system-packages build test
	$(Q)$(MAKE) $(UNO_HEADERS)
	$(Q)$(MAKE) --keep-going --output-sync=target $(BUILT_FIRST) test-pythons test-clients && \
	    built="$(addprefix --assume-old=,$(BUILT_FIRST))"; \
	$(MAKE) --keep-going --output-sync=target $$built test-office test-ui $(SUITES) test-cpp $(ALONGSIDE); status=$$?; \
	for ready in $(TEST_PYTHONS); do [ -e $$ready ] || { status=1; \
	    echo "Could not create $$(dirname $$ready). Put micromamba, mamba or conda on PATH, then try again."; }; done; \
	exit $$status

test-cpp: $(UNIT_TEST_RUNS) ## Run the C++ tests, plain and under ASan and UBSan

.PHONY: test-engine
test-engine: $(BUILD)/dev/engine-tests ## Run the tests of the engine, formulas and file formats alone; they need no office
	$< --gtest_brief=1 $(GTEST_FLAGS)

# Property tests are seeded, so that a failure repeats.
$(UNIT_TEST_RUNS): test-cpp-%: $(BUILD)/%/unit-tests $(DEV_OXT) $(BARE_PYTHON)
	RC_PARAMS="$${RC_PARAMS:-seed=1}" $< --gtest_brief=1 $(GTEST_FLAGS)

$(filter-out test-worker test-layout test-docs,$(SUITES)): $(TESTED)
$(SUITES): test-%: $(TEST_PYTHONS)
	$(PYTHON) -m pytest tests/$* -o cache_dir=$(BUILD)/pytest/$* $(PYTEST_FLAGS)

soak: $(RELEASE_OXT) ## Make 100,000 calls in 200 workbooks while workers are killed; not part of `make test`
	$(PYTHON) -m pytest tests/soak/soak.py -s -o pythonpath=tests/office -o cache_dir=$(BUILD)/pytest/soak $(PYTEST_FLAGS)

# The roots hold files of root's, and outlive `make clean`.
ROOTS ?= /var/tmp
ROOT_SUITES ?= office ui chat cli
RELEASE_OF_trixie := trixie
RELEASE_OF_newest := sid
in_root = scripts/in-debian-root $1 "$(ROOTS)/pyforcalc-$1"

.PHONY: test-trixie test-newest build-newest test-upgrade
test-trixie: ## Run the suites that need an office on LibreOffice 25.2; not part of `make test`
test-newest: ## The same on Debian sid's LibreOffice
test-trixie test-newest: test-%: $(TESTED) $(TEST_PYTHONS) test-clients
	$(Q)scripts/install-system-packages roots
	status=0; for suite in $(ROOT_SUITES); do $(call in_root,$(RELEASE_OF_$*)) \
	    /usr/bin/python3 -m pytest tests/$$suite -p no:cacheprovider $(PYTEST_FLAGS) || status=1; done; exit $$status

build-newest: $(TEST_PYTHONS) ## Build against Debian sid's SDK and compiler, inside its root
	$(Q)scripts/install-system-packages roots
	$(call in_root,sid) make demo BUILD=/var/tmp/pyforcalc-build UNITY=1

FIRST_RELEASE := a4be859
$(BUILD)/first-release/build/pyforcalc.oxt:
	$(Q)mkdir -p $(BUILD)/first-release && git archive $(FIRST_RELEASE) | tar -x -C $(BUILD)/first-release
	$(Q)$(MAKE) -C $(BUILD)/first-release BUILD=build oxt cli

test-upgrade: $(TESTED) $(BUILD)/first-release/build/pyforcalc.oxt ## Install over version 0.1.0, built from git's history
	$(PYTHON) -m pytest tests/upgrade/upgrade.py -o pythonpath=tests/office -p no:cacheprovider $(PYTEST_FLAGS)
