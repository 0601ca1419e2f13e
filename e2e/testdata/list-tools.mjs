// Usage: node list-tools.mjs URL TOKEN
// Prints the name of each tool that the official TypeScript client accepts, one to a line.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [url, token] = process.argv.slice(2);
const client = new Client({ name: "lister", version: "1" });
await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers: { Authorization: `Bearer ${token}` } } }));
let cursor;
do {
  const page = await client.listTools({ cursor });
  page.tools.forEach((tool) => console.log(tool.name));
  cursor = page.nextCursor;
} while (cursor);
await client.close();
