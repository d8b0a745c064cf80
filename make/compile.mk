# Compiles C++ in three variants. The release takes each folder as one translation unit, so that calls across files are
# inlined. With UNITY=1 all variants do, which is quickest from nothing. Otherwise they compile file by file against a
# precompiled header, which is quickest after an edit.

folders_under = $(sort $(patsubst %/,%,$(dir $(if $(wildcard $1),$(shell find $(wildcard $1) -name '*.cpp')))))
SUPERVISOR_FOLDERS := $(call folders_under,src/platform/supervisor)
CORE_FOLDERS := $(filter-out $(SUPERVISOR_FOLDERS),$(call folders_under,src/codec src/platform src/environment src/kernel))
ENGINE_FOLDERS := $(call folders_under,src/formula src/code_text src/code_file src/archive src/excel src/engine)
AUDIT_FOLDERS := src/audit
COMMAND_FOLDERS := $(call folders_under,src/chat/server src/cli)
ENGINE_TEST_FOLDERS := $(call folders_under,tests/formula tests/code_text tests/code_file tests/archive tests/excel tests/engine)
UNIT_TEST_FOLDERS := $(call folders_under,tests/contract tests/codec tests/platform tests/environment tests/kernel) \
    $(ENGINE_TEST_FOLDERS)
# The UNO folders make just a few units, which halves their time.
UNO_GROUPS := all-calc all-files all-script all-window
FOLDERS_all-calc := $(call folders_under,src/office src/workbook src/edit src/inspect)
FOLDERS_all-files := $(call folders_under,src/files src/addin)
FOLDERS_all-script := $(call folders_under,src/script)
FOLDERS_all-window := $(call folders_under,src/ui src/chat/tools src/chat/service)
UNITS := $(UNO_GROUPS) $(CORE_FOLDERS) $(ENGINE_FOLDERS) $(SUPERVISOR_FOLDERS) $(AUDIT_FOLDERS) $(COMMAND_FOLDERS)
UNITS += $(UNIT_TEST_FOLDERS) tests/differential
sources_of = $(sort $(wildcard $(addsuffix /*.cpp,$(foreach unit,$1,$(or $(FOLDERS_$(unit)),$(unit))))))

VARIANTS := release dev sanitize
# $(call objects,VARIANT,UNITS)
unit_objects = $(patsubst %,$(BUILD)/$1/objects/%.o,$2)
file_objects = $(patsubst %.cpp,$(BUILD)/$1/files/%.o,$(call sources_of,$2))
objects = $(call $(if $(UNITY)$(filter release,$1),unit,file)_objects,$1,$2)
either_objects = $(call unit_objects,$1,$2) $(call file_objects,$1,$2)

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wnon-virtual-dtor \
    -Woverloaded-virtual -Wimplicit-fallthrough -Wformat=2
LANGUAGE_FLAGS := -std=c++20 -iquote . -Isrc -DPYFORCALC_VERSION='"$(VERSION)"' -DXXH_INLINE_ALL $(WARNINGS)
# -Wsubobject-linkage takes every included .cpp file for a header.
CODE_FLAGS := -fPIC -fvisibility=hidden -fvisibility-inlines-hidden -ffunction-sections -fdata-sections \
    -fstack-protector-strong -pthread -pipe -MMD -MP -Wno-subobject-linkage $(if $(WERROR),-Werror)
SANITIZERS := -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
FLAGS_release := -O2 -DNDEBUG
FLAGS_dev := -O1 -g1 -DPYFORCALC_CONTRACTS
FLAGS_sanitize := -O0 -g1 -DPYFORCALC_CONTRACTS -D_GLIBCXX_ASSERTIONS $(SANITIZERS)
UNO_FLAGS := -isystem $(OFFICE)/sdk/include -isystem $(BUILD)/include -DUNX -DLINUX -DCPPU_ENV=gcc3

# Static, so that the package needs only LibreOffice and the C and C++ runtimes. Unused ones cost nothing.
LIBRARIES = -l:libboost_program_options.a -l:libpugixml.a $(EXPAT) -l:libminizip.a -l:libz.a -l:libseccomp.a -l:libmd.a -ldl
# Debian sid's static one can't go into a shared library.
EXPAT = $(shell $(CXX) -shared -Wl,--whole-archive -l:libexpat.a -Wl,--no-whole-archive -o /dev/null 2>/dev/null \
    && echo -l:libexpat.a || echo -lexpat)
UNO_LIBRARIES := -L$(OFFICE)/sdk/lib -luno_cppuhelpergcc3 -luno_cppu -luno_salhelpergcc3 -luno_sal
LINK = $(CXX) -pthread -Wl,--gc-sections,--as-needed,-z,relro,-z,now $(OLDER_GLIBC) $(LDFLAGS) -o $@ $^

# Clang's analyzer looks into included .cpp files only if the main file has this name.
unit_source = $(BUILD)/units/$1/UnifiedSource.cpp
$(foreach unit,$(UNITS),$(call unit_source,$(unit))): $(call unit_source,%): FORCE | $(SYSTEM_PACKAGES)
	@mkdir -p $(@D) && printf '#include "%s"\n' $(call sources_of,$*) > $@.new && $(keep_if_changed)

OFFICE_TYPES := $(OFFICE)/program/types.rdb $(OFFICE)/program/types/offapi.rdb
TYPES := $(BUILD)/types.rdb
UNO_HEADERS := $(BUILD)/include/generated

# unoidl-write reads one source file.
$(TYPES): $(wildcard idl/*.idl) | $(SYSTEM_PACKAGES)
	$(call announce,IDL)
	$(Q)cat $^ /dev/null > $(BUILD)/types.idl
	$(Q)$(OFFICE)/sdk/bin/unoidl-write $(OFFICE_TYPES) $(BUILD)/types.idl $@

$(UNO_HEADERS): $(TYPES)
	$(call announce,HEADERS)
	$(Q)$(OFFICE)/sdk/bin/cppumaker -Gc -O"$(abspath $(@D))" $(OFFICE_TYPES) "$(abspath $<)"
	$(Q)touch $@

# $(call compile,VARIANT)
compile = $(CXX) $(LANGUAGE_FLAGS) $(CODE_FLAGS) $(FLAGS_$1) $(FOLDER_FLAGS) $(CXXFLAGS)
# A precompiled header must be built with the flags of the files that use it.
PRECOMPILED_office := $(UNO_GROUPS)
PRECOMPILED_tests := $(UNIT_TEST_FOLDERS)
PRECOMPILED_engine := $(ENGINE_FOLDERS)
precompiled = $(BUILD)/$1/precompiled/$2.hpp.gch

define precompiled_rules
$(call precompiled,$1,$2): make/precompiled/$2.hpp make/compile.mk | $(SYSTEM_PACKAGES)
	$$(call announce,CXX)
	$(Q)cp $$< $$(@D) && $$(call compile,$1) -x c++-header $$< -o $$@

$(call file_objects,$1,$(PRECOMPILED_$2)): $(call precompiled,$1,$2)
$(call file_objects,$1,$(PRECOMPILED_$2)): private PRELUDE := -include $(basename $(call precompiled,$1,$2))
endef

define variant_rules
$(call unit_objects,$1,$(UNITS)): $(call unit_objects,$1,%): $(call unit_source,%) make/compile.mk description.xml
	$$(call announce,CXX)
	$(Q)$$(call compile,$1) -c $$< -o $$@

$(call file_objects,$1,$(UNITS)): $(BUILD)/$1/files/%.o: %.cpp make/compile.mk description.xml | $(SYSTEM_PACKAGES)
	$$(call announce,CXX)
	$(Q)$$(call compile,$1) $$(PRELUDE) -c $$< -o $$@

$(call either_objects,$1,$(UNO_GROUPS)) $(call precompiled,$1,office): $(UNO_HEADERS)
$(call either_objects,$1,$(UNO_GROUPS)) $(call precompiled,$1,office): \
    private FOLDER_FLAGS := $(UNO_FLAGS) $(if $(filter dev,$1),-O0)
$(call either_objects,$1,$(AUDIT_FOLDERS) $(ENGINE_FOLDERS)) $(call precompiled,$1,engine): \
    private FOLDER_FLAGS := $(if $(filter dev,$1),-O0)
$(call either_objects,$1,$(UNIT_TEST_FOLDERS)) $(call precompiled,$1,tests): private FOLDER_FLAGS := -Itests -O0

$(BUILD)/$1/core.a: $(call objects,$1,$(CORE_FOLDERS))
	$(Q)mkdir -p $$(@D) && rm -f $$@ && $$(AR) rcs $$@ $$^

$(BUILD)/$1/libpyforcalc.so: $(call objects,$1,$(UNO_GROUPS) $(ENGINE_FOLDERS) $(AUDIT_FOLDERS)) $(BUILD)/$1/core.a
	$$(call announce,LINK)
	$(Q)$$(LINK) -shared -Wl,-z,defs,--exclude-libs,ALL $(UNO_LIBRARIES) $$(LIBRARIES)

# It starts with every worker, and loading a shared C++ runtime would take longer than all its own work.
# A static libgcc would need glibc 2.35.
$(BUILD)/$1/pyforcalc-supervisor: $(call objects,$1,$(SUPERVISOR_FOLDERS)) $(BUILD)/$1/core.a
	$$(call announce,LINK)
	$(Q)$$(LINK) -static-libstdc++ $$(LIBRARIES)

$(BUILD)/$1/unit-tests: $(call objects,$1,$(UNIT_TEST_FOLDERS))
$(BUILD)/$1/engine-tests: $(call objects,$1,$(ENGINE_TEST_FOLDERS))
$(BUILD)/$1/unit-tests $(BUILD)/$1/engine-tests: $(call objects,$1,$(ENGINE_FOLDERS)) $(BUILD)/$1/core.a
	$$(call announce,LINK)
	$(Q)$$(LINK) $(BUILD)/$1/core.a $(filter $(SANITIZERS),$(FLAGS_$1)) -lgtest_main -lgmock -lgtest -lrapidcheck $$(LIBRARIES)

-include $(patsubst %.o,%.d,$(call objects,$1,$(UNITS)))
endef
$(foreach variant,$(VARIANTS),$(eval $(call variant_rules,$(variant))))
$(foreach variant,dev sanitize,$(foreach kind,office tests engine,$(eval $(call precompiled_rules,$(variant),$(kind)))))

# For clangd and other tools that read one file at a time.
compile_commands.json: $(UNO_HEADERS) FORCE ## List each C++ file's flags, for an editor
	$(Q)$(PYTHON) scripts/list_compile_commands.py $(call sources_of,$(UNITS)) \
	    -- $(CXX) $(LANGUAGE_FLAGS) $(UNO_FLAGS) -Itests -DPYFORCALC_CONTRACTS > $@

COMMAND := $(BUILD)/bin/pyforcalc
# See src/platform/older_glibc.cpp.
$(COMMAND) $(BUILD)/release/libpyforcalc.so: private OLDER_GLIBC := -Wl,--wrap=arc4random_buf
$(COMMAND): $(call objects,release,$(COMMAND_FOLDERS) $(AUDIT_FOLDERS)) $(BUILD)/release/core.a
	$(call announce,LINK)
	$(Q)$(LINK) $(LIBRARIES)
	$(Q)$(PYTHON) -m strip.gate $@
