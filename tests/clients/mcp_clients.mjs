// Asks one question through each official TypeScript client, and answers the form that comes back.
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as OldClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as OldTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const server = { command: "git", args: ["oracle", "mcp"], env: process.env };
const info = { name: "test", version: "1" };
const capabilities = { elicitation: { form: {} } };
const person = async () => ({ action: "accept", content: { answer: "1", record: true } });

async function ask(client, question, options) {
  await client.listTools();
  await client.callTool({ name: "lookup", arguments: { question: "Where are orders?" } });
  const result = await client.callTool({ name: "ask", arguments: { question, options } });
  console.log(client.getNegotiatedProtocolVersion?.() ?? "old", result.structuredContent.verdict);
  await client.close();
}

const old = new OldClient(info, { capabilities });
old.setRequestHandler(ElicitRequestSchema, person);
await old.connect(new OldTransport(server));
await ask(old, "Which log format do we use?", ["JSON", "logfmt"]);

const current = new Client(info, { capabilities, versionNegotiation: { mode: "auto" } });
current.setRequestHandler("elicitation/create", person);
await current.connect(new StdioClientTransport(server));
await ask(current, "Which time zone do we use?", ["UTC", "local time"]);
