# Compiles C++ in three variants. Each folder is one translation unit: parsing the UNO, JSON and test headers costs
# more than the code that uses them.

folders_under = $(sort $(patsubst %/,%,$(dir $(if $(wildcard $1),$(shell find $(wildcard $1) -name '*.cpp')))))
SUPERVISOR_FOLDERS := $(call folders_under,src/platform/supervisor)
CORE_FOLDERS := $(filter-out $(SUPERVISOR_FOLDERS),$(call folders_under,src/codec src/platform src/kernel))
AUDIT_FOLDERS := src/audit
UNO_FOLDERS := $(call folders_under,src/calc src/ui src/chat/tools src/chat/service)
COMMAND_FOLDERS := $(call folders_under,src/chat/server src/cli)
UNIT_TEST_FOLDERS := $(call folders_under,tests/contract tests/codec tests/platform tests/kernel)
# The UNO folders make just two units, which halves their time.
UNO_GROUPS := all-calc all-window
FOLDERS_all-calc := $(filter src/calc%,$(UNO_FOLDERS))
FOLDERS_all-window := $(filter-out src/calc%,$(UNO_FOLDERS))
UNITS := $(UNO_GROUPS) $(CORE_FOLDERS) $(SUPERVISOR_FOLDERS) $(AUDIT_FOLDERS) $(COMMAND_FOLDERS) $(UNIT_TEST_FOLDERS)
UNITS += tests/differential

VARIANTS := release dev sanitize
# $(call objects,VARIANT,FOLDERS)
objects = $(patsubst %,$(BUILD)/$1/objects/%.o,$2)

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
LIBRARIES := -l:libboost_program_options.a -l:libpugixml.a -l:libexpat.a -l:libseccomp.a -l:libmd.a -ldl
UNO_LIBRARIES := -L$(OFFICE)/sdk/lib -luno_cppuhelpergcc3 -luno_cppu -luno_salhelpergcc3 -luno_sal
LINK = $(CXX) -pthread -Wl,--gc-sections,--as-needed,-z,relro,-z,now $(LDFLAGS) -o $@ $^

# Clang's analyzer looks into included .cpp files only if the main file has this name.
unit_source = $(BUILD)/units/$1/UnifiedSource.cpp
$(foreach unit,$(UNITS),$(call unit_source,$(unit))): $(call unit_source,%): FORCE | $(SYSTEM_PACKAGES)
	@mkdir -p $(@D) && printf '#include "%s"\n' $(sort $(wildcard $(addsuffix /*.cpp,$(or $(FOLDERS_$*),$*)))) \
	    > $@.new && $(keep_if_changed)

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

define variant_rules
$(call objects,$1,$(UNITS)): $(call objects,$1,%): $(call unit_source,%) make/compile.mk description.xml
	$$(call announce,CXX)
	$(Q)$$(CXX) $$(LANGUAGE_FLAGS) $$(CODE_FLAGS) $$(FLAGS_$1) $$(FOLDER_FLAGS) $$(CXXFLAGS) -c $$< -o $$@

$(call objects,$1,$(UNO_GROUPS)): $(UNO_HEADERS)
$(call objects,$1,$(UNO_GROUPS)): private FOLDER_FLAGS := $(UNO_FLAGS) $(if $(filter dev,$1),-O0)
$(call objects,$1,$(AUDIT_FOLDERS)): private FOLDER_FLAGS := $(if $(filter dev,$1),-O0)
$(call objects,$1,$(UNIT_TEST_FOLDERS)): private FOLDER_FLAGS := -Itests -O0

$(BUILD)/$1/core.a: $(call objects,$1,$(CORE_FOLDERS))
	$(Q)mkdir -p $$(@D) && rm -f $$@ && $$(AR) rcs $$@ $$^

$(BUILD)/$1/libpyforcalc.so: $(call objects,$1,$(UNO_GROUPS) $(AUDIT_FOLDERS)) $(BUILD)/$1/core.a
	$$(call announce,LINK)
	$(Q)$$(LINK) -shared -Wl,-z,defs,--exclude-libs,ALL $(UNO_LIBRARIES) $(LIBRARIES)

# It starts with every worker, and loading a shared C++ runtime would take longer than all its own work.
$(BUILD)/$1/pyforcalc-supervisor: $(call objects,$1,$(SUPERVISOR_FOLDERS)) $(BUILD)/$1/core.a
	$$(call announce,LINK)
	$(Q)$$(LINK) -static-libstdc++ -static-libgcc $(LIBRARIES)

$(BUILD)/$1/unit-tests: $(call objects,$1,$(UNIT_TEST_FOLDERS)) $(BUILD)/$1/core.a
	$$(call announce,LINK)
	$(Q)$$(LINK) $(filter $(SANITIZERS),$(FLAGS_$1)) -lgtest_main -lgmock -lgtest -lrapidcheck $(LIBRARIES)

-include $(patsubst %.o,%.d,$(call objects,$1,$(UNITS)))
endef
$(foreach variant,$(VARIANTS),$(eval $(call variant_rules,$(variant))))

COMMAND := $(BUILD)/bin/pyforcalc
$(COMMAND): $(call objects,release,$(COMMAND_FOLDERS) $(AUDIT_FOLDERS)) $(BUILD)/release/core.a
	$(call announce,LINK)
	$(Q)$(LINK) $(LIBRARIES)
	$(Q)$(PYTHON) -m strip.gate $@
