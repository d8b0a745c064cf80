# The official MCP clients, for tests/chat. Node looks for packages beside a script, so the script joins them.

MCP_CLIENTS := $(BUILD)/mcp-clients

# The distribution's packages would clash with a Node from elsewhere.
$(MCP_CLIENTS)/ready: tests/chat/clients/package.json tests/chat/clients/package-lock.json | $(SYSTEM_PACKAGES)
	$(call announce,NPM)
	$(Q)(command -v node && command -v npm) >/dev/null || scripts/install-system-packages node
	$(Q)cp $^ $(@D) && cd $(@D) && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error && touch ready

$(MCP_CLIENTS)/drive.mjs: tests/chat/clients/drive.mjs $(MCP_CLIENTS)/ready
	$(Q)cp $< $@

# It checks canonical JSON against Node, which comes with the clients.
test-cli: $(MCP_CLIENTS)/ready

.PHONY: test-clients
test-chat test-clients: $(MCP_CLIENTS)/drive.mjs
