# Assembles the extension: first a folder, which the command and the tests use as it is, then its .oxt.

RELEASE_OXT := $(BUILD)/pyforcalc.oxt
RELEASE_PACKAGE := $(BUILD)/lib/pyforcalc
DEV_OXT := $(BUILD)/pyforcalc-dev.oxt
DEV_PACKAGE := $(BUILD)/dev/package

PACKAGE_SOURCES := description.xml LICENSE META-INF/manifest.xml \
    $(sort $(shell find $(wildcard oxt registry src/worker) -type f -not -path '*/__pycache__/*' -not -name '.*'))
package_binaries = $(BUILD)/$1/libpyforcalc.so $(BUILD)/$1/pyforcalc-supervisor $(TYPES) $(COMMAND)

# Changes when a source is deleted, which no timestamp shows.
$(BUILD)/package-sources: FORCE | $(SYSTEM_PACKAGES)
	@printf '%s\n' $(PACKAGE_SOURCES) > $@.new && $(keep_if_changed)

zip_package = rm -f $@ && cd $1 && zip -qrX "$(abspath $@)" .

.PHONY: oxt oxt-dev
oxt: $(RELEASE_OXT) ## Build the extension, build/pyforcalc.oxt
	$(Q)$(PYTHON) scripts/check_symbol_versions.py $(filter-out $(TYPES),$(call package_binaries,release)) \
	    $(if $(PORTABLE),,|| echo "It suits this system all the same.")
oxt-dev: $(DEV_OXT) ## Build it with contracts, build/pyforcalc-dev.oxt

$(DEV_OXT): $(call package_binaries,dev) $(PACKAGE_SOURCES) $(BUILD)/package-sources
	$(call announce,PACKAGE)
	$(Q)$(PYTHON) oxt/assemble.py $(DEV_PACKAGE) $(call package_binaries,dev)
	$(Q)$(call zip_package,$(DEV_PACKAGE))

$(RELEASE_OXT): $(call package_binaries,release) $(PACKAGE_SOURCES) $(BUILD)/package-sources $(wildcard strip/*.py)
	$(call announce,PACKAGE)
	$(Q)rm -f $@
	$(Q)$(PYTHON) oxt/assemble.py $(RELEASE_PACKAGE) $(call package_binaries,release)
	$(Q)$(PYTHON) -m strip.remove $(RELEASE_PACKAGE)
	$(Q)$(PYTHON) -m strip.gate $(RELEASE_PACKAGE)
	$(Q)$(call zip_package,$(RELEASE_PACKAGE))
