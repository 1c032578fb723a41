/**
 * The child process that runs one Cypher query. It imports only types from the rest of the project.
 */
import { createRequire } from 'node:module';
import { text } from 'node:stream/consumers';
import type * as Ladybug from '@ladybugdb/wasm-core/nodejs/sync';
import type { CypherResult } from '../../schemas/graph';

export interface EngineJob {
  /** The statements that create and fill the tables. */
  setup: string[];
  cypher: string;
  limit: { ms: number; rows: number; characters: number };
}

export type EngineReply = CypherResult | { failure: string } | { exceeded: 'time' | 'memory' };

/** The library starts its threads from its own file, so the build copies it and does not bundle it. */
const library = import.meta.url.endsWith('.ts') ? '@ladybugdb/wasm-core/nodejs/sync' : './ladybug/sync';
const { init, Connection, Database }: typeof Ladybug = createRequire(import.meta.url)(library);

const bufferBytes = 512 * 2 ** 20;
const threads = 2;

/** Converts big integers, infinity and NaN, which JSON lacks, and drops the engine's internal ids. */
function jsonReplacer(this: unknown, key: string, value: unknown): unknown {
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (typeof value === 'number' && !Number.isFinite(value)) return String(value);
  return ['_id', '_src', '_dst'].includes(key) ? undefined : value;
}

function readRows(result: Ladybug.QueryResult, limit: EngineJob['limit']): EngineReply {
  const columns = result.getColumnNames();
  const repeated = columns.find((name, index) => columns.indexOf(name) < index);
  if (repeated) return { failure: `Two columns are named ${repeated}.` };
  const rows: unknown[][] = [];
  let characters = 0;
  while (result.hasNext()) {
    const row = result.getNext();
    characters += JSON.stringify(row, jsonReplacer).length;
    if (rows.length === limit.rows || characters > limit.characters)
      return { columns, rows, truncated: true };
    rows.push(row);
  }
  return { columns, rows, truncated: false };
}

function describeFailure(message: string): EngineReply {
  if (message.startsWith('Interrupted')) return { exceeded: 'time' };
  return /^(?:Buffer manager|std::bad_alloc)/.test(message) ? { exceeded: 'memory' } : { failure: message };
}

async function answer({ setup, cypher, limit }: EngineJob): Promise<EngineReply> {
  await init();
  const connection = new Connection(new Database(':memory:', bufferBytes, threads, false));
  try {
    // The transaction makes the engine itself refuse a write, whatever the check of the text let through.
    for (const statement of [...setup, `CALL timeout=${limit.ms}`, 'BEGIN TRANSACTION READ ONLY']) {
      const result = connection.query(statement);
      if (!result.isSuccess()) throw new Error(result.getErrorMessage());
    }
    const result = connection.query(cypher);
    return result.isSuccess() ? readRows(result, limit) : describeFailure(result.getErrorMessage());
  } catch (error) {
    // A value that outgrows WebAssembly's 4 GB of addresses ends in a trap.
    if (error instanceof WebAssembly.RuntimeError) return { exceeded: 'memory' };
    const reply = describeFailure((error as Error).message);
    if ('exceeded' in reply) return reply;
    throw error;
  }
}

const reply = await answer(JSON.parse(await text(process.stdin)));
process.stdout.write(JSON.stringify(reply, jsonReplacer), () => process.exit());
