# The long run of tests/laws; `make test-laws` is the short one. docs/internals/verification.md describes both.

STEPS ?= 20000
SEED ?= 1

.PHONY: laws
laws: $(if $(filter release,$(PYFORCALC_TEST_LAWS_PACKAGE)),$(RELEASE_OXT),$(DEV_OXT)) ## Check the engine's laws on STEPS random edits in a real office; not part of `make test`
	PYTHONPATH=tests/office $(PYTHON) tests/laws/explore.py --steps $(STEPS) --seed $(SEED) $(LAWS_FLAGS)
