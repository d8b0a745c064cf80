// Makes tool calls through an official MCP client, and prints what it got as JSON.
// Usage: node drive.mjs CLIENT CALLS COMMAND ARGUMENT...    CALLS is JSON: [[name, arguments], ...]

const [kind, calls, command, ...args] = process.argv.slice(2);
const [clientModule, stdioModule, options] = {
  "1.x": ["sdk/client/index.js", "sdk/client/stdio.js", {}],
  "2.x": ["client", "client/stdio", { versionNegotiation: { mode: "auto" } }],
}[kind];
const { Client } = await import(`@modelcontextprotocol/${clientModule}`);
const { StdioClientTransport } = await import(`@modelcontextprotocol/${stdioModule}`);

const client = new Client({ name: "tests", version: "1" }, options);
const errors = [];
client.onerror = (error) => errors.push(String(error));
await client.connect(new StdioClientTransport({ command, args, env: process.env }));
try {
  // From this list the client learns the schemas that it holds each result to.
  const { tools } = await client.listTools();
  const patience = { timeout: 120_000 };
  const results = [];
  for (const [name, input] of JSON.parse(calls)) {
    const call = { name, arguments: input };
    results.push(await (kind === "1.x" ? client.callTool(call, undefined, patience) : client.callTool(call, patience)));
  }
  const version = client.getNegotiatedProtocolVersion?.();
  console.log(JSON.stringify({ version, tools: tools.map((tool) => tool.name), results, errors }));
} finally {
  await client.close();
}
