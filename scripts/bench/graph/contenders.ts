import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { launcher } from '../../../testing/command-line';
import type { TestRepository } from '../../../testing/sandbox';
import { memoryOf } from '../processes';
import type { Declaration, SourceLine } from './truth';

type Call = (tool: string, args: Record<string, unknown>) => Promise<ReturnType<typeof JSON.parse>>;

/** A program that indexes a repository and serves it over MCP, seen only from outside. */
export interface Contender {
  script: string;
  indexArgs: string[];
  env: Record<string, string>;
  /** The one call with which an agent asks who calls a function. It is timed. */
  ask(call: Call, callee: Declaration): Promise<{ error?: unknown }>;
  /** Every caller that it is sure of, however many calls that takes. It is scored. */
  callers(call: Call, functions: Declaration[]): Promise<(callee: Declaration) => Promise<SourceLine[]>>;
}

export const ours: Contender = {
  script: launcher,
  indexArgs: ['index'],
  env: {},
  ask: (call, { name, path, line }) => call('get_callers', { symbol: name, path, line }),
  callers:
    async (call) =>
    async ({ name, path, line }) => {
      const calls: (SourceLine & { confidence: string })[] = [];
      for (let skip: number | null = 0; skip !== null; ) {
        const page: { calls?: typeof calls; nextSkip?: number } = await call('get_callers', {
          symbol: name,
          path,
          line,
          skip,
        });
        calls.push(...(page.calls ?? []));
        skip = page.nextSkip ?? null;
      }
      return calls.filter(({ confidence }) => confidence === 'certain');
    },
};

/** The gitnexus package in that folder. */
export function peerAt(folder: string): Contender {
  const { bin } = JSON.parse(readFileSync(resolve(folder, 'package.json'), 'utf8'));
  return {
    script: resolve(folder, bin.gitnexus),
    indexArgs: ['analyze', '--index-only'],
    env: {
      SCARF_ANALYTICS: 'false',
      GITNEXUS_NO_UPDATE_NOTIFIER: '1',
      GITNEXUS_LBUG_EXTENSION_INSTALL: 'load-only',
    },
    ask: (call, { name, path }) => call('context', { name, file_path: path }),
    // Its edges are read whole, so that no limit on the length of an answer counts against it.
    async callers(call, functions) {
      const names = JSON.stringify(functions.map(({ name }) => name));
      const { markdown = '' } = await call('cypher', {
        statement: `MATCH (a)-[:CodeRelation {type: 'CALLS'}]->(b) WHERE b.name IN ${names}
          RETURN DISTINCT b.name, b.filePath, b.startLine, b.endLine, a.filePath`,
      });
      const rows = String(markdown)
        .split('\n')
        .map((row) => row.slice(2, -2).split(' | '));
      return async (callee) =>
        rows.flatMap(([name, path, first, last, caller = '']) => {
          const isAround = Number(first) <= callee.line - 1 && callee.line - 1 <= Number(last);
          return name === callee.name && path === callee.path && isAround ? [{ path: caller, line: 0 }] : [];
        });
    },
  };
}

export async function serve({ script }: Contender, { root, env }: TestRepository) {
  const transport = new StdioClientTransport({
    command: 'node',
    args: [script, 'mcp'],
    cwd: root,
    env,
    stderr: 'ignore',
  });
  const client = new Client({ name: 'benchmark', version: '1' });
  await client.connect(transport);
  const call: Call = async (name, args) => {
    const { content } = await client.callTool({ name, arguments: args }, undefined, { timeout: 600_000 });
    const [{ text }] = content as [{ text: string }];
    // The peer follows its JSON with a line of advice.
    return JSON.parse(text.split('\n\n---\n')[0] ?? '');
  };
  return { call, memory: () => memoryOf(transport.pid), close: () => client.close() };
}
