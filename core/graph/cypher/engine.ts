/**
 * The input of the child process that runs one Cypher query. This file is that process, and it imports only
 * types from the rest of the project.
 */
import { text } from 'node:stream/consumers';
import { Connection, Database, type QueryResult } from '@ladybugdb/core';
import type { CypherResult } from '../../schemas/graph';

export interface EngineJob {
  /** The statements that create and fill the tables. */
  setup: string[];
  cypher: string;
  limit: { ms: number; rows: number; characters: number };
}

export type EngineReply = CypherResult | { failure: string };

const memory = { buffers: 512 * 2 ** 20, database: 2 ** 32 };
const threads = 2;

/** Converts big integers, which JSON lacks, and drops the engine's internal ids. */
function jsonReplacer(this: unknown, key: string, value: unknown): unknown {
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  return ['_id', '_src', '_dst'].includes(key) ? undefined : value;
}

function readRows(result: QueryResult, limit: EngineJob['limit']): EngineReply {
  const columns = result.getColumnNamesSync();
  const repeated = columns.find((name, index) => columns.indexOf(name) < index);
  if (repeated) return { failure: `Two columns are named ${repeated}.` };
  const rows: unknown[][] = [];
  let characters = 0;
  while (result.hasNext()) {
    const record = result.getNextSync();
    const row = columns.map((name) => record?.[name] ?? null);
    characters += JSON.stringify(row, jsonReplacer).length;
    if (rows.length === limit.rows || characters > limit.characters)
      return { columns, rows, truncated: true };
    rows.push(row);
  }
  return { columns, rows, truncated: false };
}

function answer({ setup, cypher, limit }: EngineJob): EngineReply {
  const connection = new Connection(
    new Database(':memory:', memory.buffers, false, false, memory.database),
    threads,
  );
  for (const statement of setup) connection.querySync(statement);
  connection.setQueryTimeout(limit.ms);
  try {
    const prepared = connection.prepareSync(cypher);
    if (!prepared.isSuccess()) return { failure: prepared.getErrorMessage() };
    if (!prepared.isReadOnly()) return { failure: 'It would write.' };
    return readRows(connection.executeSync(prepared) as QueryResult, limit);
  } catch (error) {
    return { failure: (error as Error).message };
  }
}

process.stdout.write(JSON.stringify(answer(JSON.parse(await text(process.stdin))), jsonReplacer));
