# Stress tests derived from the C++ contracts, on seeded input and under libFuzzer. The fuzzer also takes our parsers.

FUZZ_SECONDS ?= 600
FUZZ_CXX ?= clang++-22

GENERATED := $(BUILD)/generated
FUZZ := $(BUILD)/fuzz
HARNESS_SOURCES := tests/generated/harness.cpp tests/generated/codec_values.cpp $(GENERATED)/src.cpp
SEEDED_SOURCES := $(HARNESS_SOURCES) tests/generated/main.cpp tests/generated/planted/faults.cpp $(GENERATED)/planted.cpp
# Each includes the sources whose parsers it takes.
FUZZ_UNITS := $(patsubst tests/fuzz/%.cpp,$(FUZZ)/%.o,$(wildcard tests/fuzz/*.cpp))
# The rest of the core is slow to compile, so it is linked only once it has a contract.
CONTRACTED_CODE = $(if $(shell grep -rl contract/contract.hpp $(filter-out src/codec,$(CORE_FOLDERS))), \
    $(BUILD)/dev/core.a,$(call objects,dev,src/codec))

.PHONY: verify-generated-cpp fuzz tidy-generated tidy-fuzz

$(GENERATED)/src.cpp: SCANNED := src
$(GENERATED)/planted.cpp: SCANNED := tests/generated/planted
$(GENERATED)/src.cpp $(GENERATED)/planted.cpp: FORCE | $(SYSTEM_PACKAGES)
	$(Q)mkdir -p $(@D) && $(PYTHON) tests/generated/find_contracts.py $(SCANNED) > $@.new && $(keep_if_changed)

$(GENERATED)/seeded.cpp: UNIT := $(SEEDED_SOURCES)
$(GENERATED)/harness.cpp: UNIT := $(HARNESS_SOURCES)
$(GENERATED)/seeded.cpp $(GENERATED)/harness.cpp: make/generated.mk
	@mkdir -p $(@D) && printf '#include "%s"\n' $(UNIT) > $@

$(GENERATED)/seeded.o: $(GENERATED)/seeded.cpp $(SEEDED_SOURCES)
	$(call announce,CXX)
	$(Q)$(CXX) $(LANGUAGE_FLAGS) $(CODE_FLAGS) $(FLAGS_dev) -Itests -O0 $(CXXFLAGS) -c $< -o $@

$(GENERATED)/generated-tests: $(GENERATED)/seeded.o $(CONTRACTED_CODE)
	$(call announce,LINK)
	$(Q)$(LINK) $(LIBRARIES)

verify-generated-cpp: $(GENERATED)/generated-tests
	$(Q)$(PYTHON) -m pytest -q -p no:cacheprovider --noconftest tests/generated/find_contracts_test.py
	$< $(PYFORCALC_VERIFY_EXAMPLES) $(PYFORCALC_VERIFY_SEED) "$(PYFORCALC_VERIFY_RESULTS)/generated-cpp.json"

FUZZ_SANITIZERS := $(SANITIZERS) -fsanitize=fuzzer
FUZZ_COMPILE = $(FUZZ_CXX) $(LANGUAGE_FLAGS) $(UNO_FLAGS) -Itests $(FLAGS_dev) -D_GLIBCXX_ASSERTIONS $(FUZZ_SANITIZERS) \
    -MMD -MP -c $< -o $@

$(FUZZ)/packages: scripts/system-packages.txt
	$(Q)scripts/install-system-packages build fuzz
	$(Q)mkdir -p $(@D) && touch $@

$(FUZZ)/calc_parsers.o: $(UNO_HEADERS)
$(FUZZ_UNITS): $(FUZZ)/%.o: tests/fuzz/%.cpp | $(FUZZ)/packages
	$(call announce,CXX)
	$(Q)$(FUZZ_COMPILE) -O0

$(FUZZ)/harness.o: $(GENERATED)/harness.cpp $(HARNESS_SOURCES) | $(FUZZ)/packages
	$(call announce,CXX)
	$(Q)$(FUZZ_COMPILE) -O0

$(FUZZ)/codec.o: $(call unit_source,src/codec) | $(FUZZ)/packages
	$(call announce,CXX)
	$(Q)$(FUZZ_COMPILE)

# The code around a parser calls much that isn't linked. Reaching such a call crashes, and so fails the run.
$(FUZZ)/fuzzer: $(FUZZ_UNITS) $(FUZZ)/harness.o $(FUZZ)/codec.o
	$(call announce,LINK)
	$(Q)$(FUZZ_CXX) $(FUZZ_SANITIZERS) -no-pie $^ -o $@ $(LIBRARIES) $(UNO_LIBRARIES) \
	    -Wl,--unresolved-symbols=ignore-all,-rpath,$(OFFICE)/program

fuzz: $(FUZZ)/fuzzer ## Fuzz the C++ contracts and parsers for FUZZ_SECONDS in all; FUZZ_TARGETS names some
	$(Q)tests/fuzz/run $< $(FUZZ_SECONDS) $(FUZZ_TARGETS)

tidy-generated: TIDIED := $(GENERATED)/seeded.cpp
tidy-generated: $(GENERATED)/seeded.cpp $(SEEDED_SOURCES)
tidy-fuzz: TIDIED := $(wildcard tests/fuzz/*.cpp)
# Each parser registers itself as the fuzzer starts.
tidy-fuzz: UNCHECKED := ,-bugprone-throwing-static-initialization
tidy-fuzz: $(UNO_HEADERS)
tidy-generated tidy-fuzz: tidy-%:
	@printf '  %-8s %s\n' TIDY tests/$*
	$(Q)$(CLANG_TIDY) --quiet --config-file=.clang-tidy --checks='-clang-analyzer-*$(UNCHECKED)' $(TIDIED) \
	    -- $(LANGUAGE_FLAGS) $(UNO_FLAGS) -Itests -DPYFORCALC_CONTRACTS -fno-caret-diagnostics

-include $(wildcard $(GENERATED)/*.d $(FUZZ)/*.d)
