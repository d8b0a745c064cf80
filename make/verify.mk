# `make verify`; see docs/internals/verification.md. Each part verify-NAME leaves NAME.json in the results folder.

BUDGET ?= smoke
EXAMPLES_smoke := 100
EXAMPLES_standard := 1000
EXAMPLES_soak := 10000
ifeq ($(EXAMPLES_$(BUDGET)),)
$(error BUDGET must be smoke, standard or soak, not "$(BUDGET)")
endif

export PYFORCALC_VERIFY_EXAMPLES ?= $(EXAMPLES_$(BUDGET))
export PYFORCALC_VERIFY_SEED ?= 1
export PYFORCALC_VERIFY_RESULTS ?= $(abspath $(BUILD))/verify

VERIFY_PARTS := $(addprefix verify-,differential generated-cpp generated-python proofs)
FORGET_RESULTS := $(VERIFY_PARTS:verify-%=forget-%)
.PHONY: verify verify-parts verify-status verify-generated-python verify-proofs tidy-proofs $(FORGET_RESULTS)

verify: ## Test and prove the data path, and write verification_status.json; BUDGET=smoke, standard or soak
	$(Q)scripts/install-system-packages build test
	$(Q)$(MAKE) --keep-going --output-sync=target verify-parts; status=$$?; $(MAKE) verify-status && exit $$status

verify-parts: $(VERIFY_PARTS)

# A part that breaks must not be reported by the results of an earlier run.
$(VERIFY_PARTS): verify-%: | forget-%
$(FORGET_RESULTS): forget-%:
	$(Q)mkdir -p "$$PYFORCALC_VERIFY_RESULTS" && rm -f "$$PYFORCALC_VERIFY_RESULTS/$*.json"

verify-status:
	$(Q)$(PYTHON) tests/verify/status.py $(STATUS_FLAGS)

verify-generated-python: | $(SYSTEM_PACKAGES)
	$(PYTHON) -m pytest tests/generated/python/check_*.py -o cache_dir=$(BUILD)/pytest/$@ $(PYTEST_FLAGS)

$(BUILD)/proofs/prove: $(wildcard tests/proofs/*.[ch]pp src/codec/*.hpp src/contract/*.hpp) src/codec/policy.cpp
	$(Q)scripts/install-system-packages build test
	$(call announce,CXX)
	$(Q)$(CXX) $(LANGUAGE_FLAGS) $(if $(WERROR),-Werror) -DPYFORCALC_CONTRACTS tests/proofs/prove.cpp -o $@ -lz3

verify-proofs: $(BUILD)/proofs/prove
	$(PYTHON) -m pytest tests/proofs/check_*.py tests/verify/check_*.py -o cache_dir=$(BUILD)/pytest/$@ $(PYTEST_FLAGS)

TIDY_RUNS += tidy-proofs
tidy-proofs:
	@printf '  %-8s %s\n' TIDY tests/proofs
	$(Q)$(CLANG_TIDY) --quiet --config-file=.clang-tidy --checks='-clang-analyzer-*' tests/proofs/prove.cpp \
	    -- $(LANGUAGE_FLAGS) -DPYFORCALC_CONTRACTS -fno-caret-diagnostics
