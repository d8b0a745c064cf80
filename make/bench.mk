# Benchmarks. They assert results, never times, and are no part of `make test`.

BENCH := $(BUILD)/bench
FLOOR_FLAGS := $(UNO_FLAGS) -isystem $(BENCH)/include

$(BENCH)/floor.rdb: tests/bench/floor/floor.idl | $(SYSTEM_PACKAGES)
	$(call announce,IDL)
	$(Q)$(OFFICE)/sdk/bin/unoidl-write $(OFFICE_TYPES) $< $@
	$(Q)$(OFFICE)/sdk/bin/cppumaker -Gc -nD -O"$(abspath $(BENCH))/include" "$(abspath $@)" $(addprefix -X,$(OFFICE_TYPES))

$(BENCH)/libfloor.so: tests/bench/floor/floor.cpp $(BENCH)/floor.rdb $(UNO_HEADERS)
	$(call announce,CXX)
	$(Q)$(CXX) $(LANGUAGE_FLAGS) $(FLAGS_release) $(FLOOR_FLAGS) -fPIC -shared $< -o $@ $(UNO_LIBRARIES)

$(BENCH)/floor.oxt: $(BENCH)/libfloor.so $(BENCH)/floor.rdb $(wildcard tests/bench/floor/package/floor.*)
	$(call announce,PACKAGE)
	$(Q)$(call zip_package,tests/bench/floor/package)
	$(Q)zip -qj $@ $(BENCH)/libfloor.so $(BENCH)/floor.rdb

$(BENCH)/codec-bench: tests/bench/codec_bench.cpp $(BUILD)/release/core.a
	$(Q)scripts/install-system-packages bench
	$(call announce,CXX)
	$(Q)$(CXX) $(LANGUAGE_FLAGS) $(FLAGS_release) -pthread $^ -o $@ -lbenchmark $(LIBRARIES)

.PHONY: bench bench-advice bench-scripts bench-codec
bench: $(RELEASE_OXT) $(COMMAND) $(BENCH)/floor.oxt ## Measure the release package in Calc; PEER_OXT=file adds LibrePy
	$(Q)scripts/install-system-packages build test
	PYTHONPATH=tests/office:tests/ui $(PYTHON) tests/bench/bench.py $(if $(PEER_OXT),--peer "$(PEER_OXT)") $(BENCH_FLAGS)

bench-advice: ## Measure the editor's completions, signatures and syntax check
	$(Q)scripts/install-system-packages build test
	PYTHONPATH=src/worker:tests/worker $(PYTHON) tests/bench/advice.py

bench-scripts: $(RELEASE_OXT) $(COMMAND) ## Measure a script that reads and writes 100,000 cells
	$(Q)scripts/install-system-packages build test
	PYTHONPATH=tests/office:tests/cli:tests/chat $(PYTHON) tests/bench/scripts.py

bench-codec: $(BENCH)/codec-bench ## Measure the codec alone, beside memcpy
	$< --benchmark_time_unit=ms
