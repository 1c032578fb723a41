import { deepStrictEqual } from 'node:assert';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport, type StdioServerParameters } from '@modelcontextprotocol/sdk/client/stdio.js';
import type { RequestOptions } from '@modelcontextprotocol/sdk/shared/protocol.js';

/** Starts a server as a client would from an entry in its settings. */
export async function connectMcp(entry: StdioServerParameters) {
  const client = new Client({ name: 'test-client', version: '1' });
  await client.connect(new StdioClientTransport(entry));
  // From here on the client holds every result to its tool's output schema.
  const { tools } = await client.listTools();
  async function call(name: string, args: Record<string, unknown> = {}, options?: RequestOptions) {
    const { content, structuredContent, isError } = await client.callTool(
      { name, arguments: args },
      undefined,
      options,
    );
    const result = JSON.parse((content as [{ text: string }])[0].text);
    deepStrictEqual(structuredContent, isError ? undefined : result);
    deepStrictEqual(Boolean(isError), 'error' in result);
    return result;
  }
  return { client, tools, call };
}
