// Calls the tool named charge with the official TypeScript client, once for each
// set of arguments, and prints the results as JSON. Having listed the tools, the
// client throws on any structuredContent that does not fit the output schema.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [endpoint, token, ...calls] = process.argv.slice(2);
const client = new Client({ name: "strict-client", version: "1" });
await client.connect(
  new StreamableHTTPClientTransport(new URL(endpoint), { requestInit: { headers: { Authorization: `Bearer ${token}` } } }),
);
await client.listTools();
const results = [];
for (const call of calls) {
  results.push(await client.callTool({ name: "charge", arguments: JSON.parse(call) }));
}
console.log(JSON.stringify(results));
await client.close();
