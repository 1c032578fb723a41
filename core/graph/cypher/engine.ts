/**
 * The child process that holds one graph's database. It answers each line of its input with a line, and ends with
 * that input. It imports only types from the rest of the project.
 */
import { createRequire } from 'node:module';
import { createInterface } from 'node:readline';
import type * as Ladybug from '@ladybugdb/wasm-core/nodejs/sync';
import type { CypherResult } from '../../schemas/graph';

export interface EngineJob {
  /** For the first query: the folder with the tables' files, and the statements that create and fill the tables. */
  setup?: { folder: string; statements: string[] } | undefined;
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

function answer(connection: Ladybug.Connection, { setup, cypher, limit }: EngineJob): EngineReply {
  try {
    if (setup) process.chdir(setup.folder);
    // The transaction makes the engine itself refuse a write, whatever the check of the text let through.
    for (const statement of [
      ...(setup?.statements ?? []),
      `CALL timeout=${limit.ms}`,
      'BEGIN TRANSACTION READ ONLY',
    ]) {
      const result = connection.query(statement);
      if (!result.isSuccess()) throw new Error(result.getErrorMessage());
    }
    const result = connection.query(cypher);
    const reply = result.isSuccess() ? readRows(result, limit) : describeFailure(result.getErrorMessage());
    result.close();
    // This fails if an error has ended the transaction already.
    connection.query('ROLLBACK');
    return reply;
  } catch (error) {
    // A value that outgrows WebAssembly's 4 GB of addresses ends in a trap.
    if (error instanceof WebAssembly.RuntimeError) return { exceeded: 'memory' };
    const reply = describeFailure((error as Error).message);
    if ('exceeded' in reply) return reply;
    throw error;
  } finally {
    // Windows cannot delete a folder that a process is in.
    process.chdir('/');
  }
}

await init();
const connection = new Connection(new Database(':memory:', bufferBytes, threads, false));
for await (const line of createInterface({ input: process.stdin }))
  process.stdout.write(`${JSON.stringify(answer(connection, JSON.parse(line)), jsonReplacer)}\n`);
process.exit();
