# Shows that verification can fail; see docs/internals/verification.md.

.PHONY: mutants
mutants: ## Plant faults in a copy, one at a time, and require that each is caught; not part of `make test`
	$(Q)scripts/install-system-packages build test
	env -u PYFORCALC_VERIFY_RESULTS PYTEST_FLAGS=-x $(PYTHON) tests/mutants/plant.py $(MUTANTS_FLAGS) \
	    --builds build/dev/differential-driver \
	    --checks verify-differential-codec verify-generated-cpp verify-generated-python verify-proofs
