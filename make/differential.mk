# The C++ codec against the Python one; see tests/differential/README.md.

DIFFERENTIAL_DRIVER := $(BUILD)/dev/differential-driver
DIFFERENTIAL_RUNS := verify-differential verify-differential-codec verify-differential-calc

$(DIFFERENTIAL_DRIVER): $(call objects,dev,tests/differential src/codec)
	$(call announce,LINK)
	$(Q)$(LINK) $(LIBRARIES)

tidy-tests/differential: TIDY_FLAGS := --checks='-clang-analyzer-*'

.PHONY: $(DIFFERENTIAL_RUNS)
verify-differential verify-differential-codec: $(DIFFERENTIAL_DRIVER) \
    $(patsubst %,tests/differential/check_%.py,codec exhaustive meta)
verify-differential verify-differential-calc: $(DEV_OXT) tests/differential/check_calc.py
$(DIFFERENTIAL_RUNS):
	$(PYTHON) -m pytest $(filter %.py,$^) -p no:cacheprovider $(PYTEST_FLAGS)
