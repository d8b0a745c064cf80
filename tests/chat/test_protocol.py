"""MCP itself. No office runs: the server is for the user's own, and this user has none."""

import json

import pytest
from chat_support import META, READING_TOOLS, TOOLS, VERSION_KEY, WRITING_TOOLS, text_of

EARLIER = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"]
NO_OFFICE = "No LibreOffice is serving"
# What src/chat/server/schema_check.cpp checks, and words that only describe.
KEYWORDS = {"type", "enum", "anyOf", "properties", "required", "additionalProperties", "items", "description"}
KEYWORDS |= {"minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems", "default"}


@pytest.fixture(scope="module")
def client(module_serve):
    return module_serve()


def keywords_in(schema):
    if not isinstance(schema, dict):
        return set()
    inner = [*schema.get("properties", {}).values(), *schema.get("anyOf", [])]
    return set(schema).union(*map(keywords_in, [*inner, schema.get("items"), schema.get("additionalProperties")]))


def test_discovery(client):
    result = client.request("server/discover")["result"]
    assert result["supportedVersions"] == ["2026-07-28", *EARLIER]
    assert (result["resultType"], result["capabilities"]) == ("complete", {"tools": {}})
    assert (result["ttlMs"], result["cacheScope"]) == (0, "private")
    assert result["_meta"]["io.modelcontextprotocol/serverInfo"]["name"] == "pyforcalc"
    assert "describe_workbook" in result["instructions"]


@pytest.mark.parametrize(
    ("asked", "agreed"), [*zip(EARLIER, EARLIER), ("2026-07-28", EARLIER[0]), ("1999", EARLIER[0])]
)
def test_the_handshake_of_earlier_revisions(serve, asked, agreed):
    client = serve()
    result = client.initialize(asked)
    assert (result["protocolVersion"], result["serverInfo"]["name"]) == (agreed, "pyforcalc")
    assert client.request("ping")["result"] == {}
    assert list(client.request("tools/list")["result"]) == ["tools"]
    assert NO_OFFICE in client.failure("describe_workbook")
    client.send(b"{")
    assert ("id" in client.receive()) == (agreed != EARLIER[0])


def test_each_request_needs_a_known_version_and_capabilities(client):
    error = client.request("tools/list", _meta={**META, VERSION_KEY: "2099-01-01"})["error"]
    assert (error["code"], error["data"]) == (
        -32022,
        {"supported": ["2026-07-28", *EARLIER], "requested": "2099-01-01"},
    )
    for meta in ({}, {VERSION_KEY: "2026-07-28"}, {**META, VERSION_KEY: 1}, "text"):
        assert client.request("tools/list", _meta=meta)["error"]["code"] == -32602


def test_tools_have_hints_and_schemas_that_the_server_can_check(client):
    tools = client.tools()
    assert list(tools) == TOOLS
    assert [name for name, tool in tools.items() if tool["annotations"]["readOnlyHint"]] == READING_TOOLS
    for tool in tools.values():
        assert tool["title"] and tool["description"] and "destructiveHint" in tool["annotations"]
        assert tool["inputSchema"]["properties"]["workbook"]["type"] == "string"
        assert keywords_in(tool["inputSchema"]) | keywords_in(tool.get("outputSchema")) <= KEYWORDS


@pytest.mark.parametrize("options", [(), ("--read-only",)])
def test_with_trust_no_tool_that_takes_code_passes_for_harmless(serve, options):
    plain, trusted = serve(*options).tools(), serve("--trust", *options).tools()
    assert list(trusted) == list(plain)
    for name in {"run_python", "check_workbook", "set_python_cell", "write_range"} & set(trusted):
        hints, text = trusted[name]["annotations"], trusted[name]["description"]
        assert (hints["readOnlyHint"], hints["destructiveHint"], hints["openWorldHint"]) == (False, True, True)
        assert "outside the sandbox" in text and "sandboxed" not in text
        assert set(trusted[name]) == set(plain[name])
    assert trusted["read_range"] == plain["read_range"]


def test_read_only_removes_the_tools_that_write(serve):
    client = serve("--read-only")
    assert list(client.tools()) == READING_TOOLS
    for name in WRITING_TOOLS:
        assert "--read-only" in client.request("tools/call", name=name)["error"]["message"]


@pytest.mark.parametrize(
    ("tool", "arguments", "message"),
    [
        ("read_range", {}, "`range` is required"),
        ("read_range", {"range": None}, "`range` is required"),
        ("read_range", {"range": 5}, "`range` must be of type string, not 5"),
        ("read_range", {"range": "A1", "formula": True}, 'can\'t have "formula", only: column_offset, formulas'),
        ("read_range", {"range": "A1", "row_offset": -1}, "`row_offset` must be at least 0, not -1"),
        ("read_range", {"range": "A1", "row_offset": 1.5}, "32-bit integer, not 1.5"),
        ("read_range", {"range": "A1", "row_offset": 2**32}, "32-bit integer, not 4294967296"),
        ("find", {"text": "a", "in": "notes"}, '`in` must be one of ["values","formulas","both"]'),
        ("write_range", {"range": "A1", "values": [[1], 2]}, "`values[1]` must be of type array, not 2"),
        ("read_range", {"range": "A1", "row_offset": 2.0, "formulas": None}, NO_OFFICE),
    ],
)
def test_arguments_are_checked(client, tool, arguments, message):
    assert message in client.failure(tool, **arguments)


def call_holding(payload):
    """As the TypeScript clients write a request: the id comes last."""
    return b'{"method":"tools/call","params":{"arguments":{"a":"]\\"}","b":%s}},"jsonrpc":"2.0","id":"x"}' % payload


BAD_MESSAGES = {
    "text": (b"hello", -32700, None),
    "cut short": (b'{"jsonrpc":"2.0","id":1,"method":"pi', -32700, None),
    "a zero byte": (b'{"jsonrpc":"2.0","id":1,"method":"ping"}\0more', -32700, 1),
    "not UTF-8": (call_holding(b'"\xff"'), -32700, "x"),
    "half a character": (call_holding(b'"\\ud800"'), -32700, "x"),
    "NaN": (call_holding(b"NaN"), -32700, "x"),
    "overflow": (call_holding(b"1e999"), -32700, "x"),
    "deep": (call_holding(b"[" * 100_000 + b"]" * 100_000), -32600, "x"),
    "deep and open": (b"[" * 100_000, -32600, None),
    "oversized": (call_holding(b'"' + b"a" * 2**24 + b'"'), -32600, "x"),
    "a number": (b"7", -32600, None),
    "a batch": (b'[{"jsonrpc":"2.0","id":1,"method":"ping"}]', -32600, None),
    "no version": (b'{"id":1,"method":"ping"}', -32600, 1),
    "no method": (b'{"jsonrpc":"2.0","id":1}', -32600, 1),
    "null id": (b'{"jsonrpc":"2.0","id":null,"method":"ping"}', -32600, None),
    "listed params": (b'{"jsonrpc":"2.0","id":1,"method":"ping","params":[1]}', -32602, 1),
    "bare initialize": (b'{"jsonrpc":"2.0","id":1,"method":"initialize"}', -32602, 1),
}


@pytest.mark.parametrize("case", BAD_MESSAGES)
def test_a_bad_message_gets_an_error_and_the_server_carries_on(client, case):
    line, code, number = BAD_MESSAGES[case]
    client.send(line)
    response = client.receive()
    assert (response["error"]["code"], response.get("id")) == (code, number)
    assert list(client.tools()) == TOOLS


def test_unknown_methods_tools_and_cursors(client):
    assert client.request("resources/list")["error"]["code"] == -32601
    for params in ({"name": "../run_python"}, {}, {"name": "find", "arguments": []}):
        assert client.request("tools/call", **params)["error"]["code"] == -32602
    assert client.request("tools/list", cursor="2")["error"]["code"] == -32602


def test_notifications_responses_and_blank_lines_get_no_answer(client):
    client.send(b" \r")
    client.send({"jsonrpc": "2.0", "id": 1, "result": {}})
    for method in ("notifications/cancelled", "tools/call", "unknown"):
        client.send({"jsonrpc": "2.0", "method": method})
    client.cancel("never sent")
    assert list(client.tools()) == TOOLS


def test_a_batch_in_the_revision_that_has_them(serve):
    client = serve()
    client.initialize("2025-03-26")
    call = {"jsonrpc": "2.0", "id": "b", "method": "tools/call", "params": {"name": "describe_workbook"}}
    client.send([{"jsonrpc": "2.0", "id": "a", "method": "ping"}, {"jsonrpc": "2.0", "method": "note"}, call])
    ping, called = client.receive()
    assert (ping["id"], ping["result"], called["id"]) == ("a", {}, "b")
    assert NO_OFFICE in text_of(called["result"])


def test_a_last_line_needs_no_ending(serve):
    client = serve()
    client.process.stdin.write(json.dumps({"jsonrpc": "2.0", "id": 0, "method": "ping"}).encode())
    assert client.close() == 0
    assert client.receive() == {"jsonrpc": "2.0", "id": 0, "result": {}}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["mcp", "absent.ods"], "cannot open absent.ods"),
        (["mcp", "a.ods", "b.ods"], "at most one workbook"),
        (["mcp", "-o", "a.ods"], "not for mcp"),
        (["run", "a.ods", "-o", "b.ods", "--read-only"], "is for mcp"),
    ],
)
def test_wrong_command_lines(user, arguments, message):
    done = user(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
