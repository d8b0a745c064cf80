# Format and static checks. ruff and mypy come with the conda test interpreter.

CLANG_FORMAT ?= clang-format-22
# Earlier versions run every check over the system headers too, and take three times as long.
CLANG_TIDY ?= clang-tidy-22
CPP_FILES = $(shell find src tests -name '*.[ch]pp')
PYTHON_TOOL = "$(PYFORCALC_TEST_PYTHON_CONDA)" -m
TIDY_RUNS := $(addprefix tidy-,$(UNITS))
export RUFF_CACHE_DIR := $(abspath $(BUILD))/ruff

.PHONY: lint lint-parts lint-format lint-layout lint-python format $(TIDY_RUNS) tidy-bench

lint: ## Install what is missing, then run clang-format, clang-tidy, ruff and mypy
	$(Q)scripts/install-system-packages build test bench lint
	$(Q)$(MAKE) --keep-going --output-sync=target lint-parts

lint-parts: lint-format lint-layout lint-python $$(TIDY_RUNS) tidy-bench tidy-generated tidy-fuzz

lint-format:
	$(Q)$(CLANG_FORMAT) --dry-run --Werror $(CPP_FILES)

lint-layout:
	$(Q)$(PYTHON) scripts/check_layout.py

lint-python: $(CONDA_PYTHON)
	$(PYTHON_TOOL) ruff check .
	$(PYTHON_TOOL) ruff format --check .
	$(PYTHON_TOOL) mypy --cache-dir=$(BUILD)/mypy

$(addprefix tidy-,$(UNO_GROUPS)): $(UNO_HEADERS)
# The analyzer would spend minutes on the branches inside assertion macros.
$(addprefix tidy-,$(UNIT_TEST_FOLDERS)): TIDY_FLAGS := --checks='-clang-analyzer-*'
$(TIDY_RUNS): tidy-%: $(call unit_source,%)
	@printf '  %-8s %s\n' TIDY $*
	$(Q)$(CLANG_TIDY) --quiet --config-file=.clang-tidy $(TIDY_FLAGS) $< -- $(LANGUAGE_FLAGS) $(UNO_FLAGS) -Itests \
	    -DPYFORCALC_CONTRACTS -fno-caret-diagnostics -Xclang -analyzer-config -Xclang max-nodes=3000

tidy-bench: $(BENCH)/floor.rdb $(UNO_HEADERS)
	@printf '  %-8s %s\n' TIDY tests/bench
	$(Q)$(CLANG_TIDY) --quiet --config-file=.clang-tidy --checks='-clang-analyzer-*' $(filter tests/bench/%,$(CPP_FILES)) \
	    -- $(LANGUAGE_FLAGS) $(FLOOR_FLAGS) -fno-caret-diagnostics

format: $(CONDA_PYTHON) ## Format all C++ and Python
	$(Q)$(CLANG_FORMAT) -i $(CPP_FILES)
	$(Q)$(PYTHON_TOOL) ruff format .
