# Shows that verification can fail; see docs/internals/verification.md.

PLANT = env -u PYFORCALC_VERIFY_RESULTS PYTEST_FLAGS=-x GTEST_FLAGS=--gtest_fail_fast $(PYTHON) tests/mutants/plant.py

.PHONY: mutants mutants-codec mutants-engine
mutants: mutants-codec mutants-engine ## Plant faults in a copy, one at a time, and require that each is caught; not part of `make test`

mutants-codec:
	$(Q)scripts/install-system-packages build test
	$(PLANT) codec $(MUTANTS_FLAGS) --builds build/dev/differential-driver \
	    --checks verify-differential-codec verify-generated-cpp verify-generated-python verify-proofs

mutants-engine:
	$(Q)scripts/install-system-packages build test
	$(PLANT) engine $(MUTANTS_FLAGS) --builds build/dev/engine-tests --checks test-engine
