// Makes one tool call with the official client, and prints the result as JSON.
// Usage: COUNTERSIGN_TOKEN=… node call-tool.mjs ENDPOINT TOOL ARGUMENTS

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [endpoint, name, args] = process.argv.slice(2);
const headers = { Authorization: `Bearer ${process.env.COUNTERSIGN_TOKEN}` };
const client = new Client({ name: "call-tool", version: "1" });
await client.connect(new StreamableHTTPClientTransport(new URL(endpoint), { requestInit: { headers } }));
await client.listTools(); // so that it checks results against their output schemas
console.log(JSON.stringify(await client.callTool({ name, arguments: JSON.parse(args) })));
await client.close();
