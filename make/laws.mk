# The long run of tests/laws; `make test-laws` is the short one. docs/internals/verification.md describes both.

STEPS ?= 20000
SEED ?= 1

.PHONY: laws
laws: $(if $(filter release,$(PYFORCALC_TEST_LAWS_PACKAGE)),$(RELEASE_OXT),$(DEV_OXT)) ## Check the engine's laws on STEPS random edits in a real office; not part of `make test`
	PYTHONPATH=tests/office $(PYTHON) tests/laws/explore.py --steps $(STEPS) --seed $(SEED) $(LAWS_FLAGS)

.PHONY: notebooks
notebooks: override LAWS_FLAGS += --notebooks
notebooks: laws ## The same for Python cells, against plain Python
