import { execFile } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { childEnvironment } from '../../git/process/environment';
import type { CypherResult } from '../../schemas/graph';
import { msg } from '../../schemas/message';
import { mostResultCharacters } from '../../schemas/reading';
import { Refusal } from '../../schemas/refusal';
import { listUnread } from '../queries/gaps';
import { partlyReadFiles } from '../queries/unread';
import type { QueryContext } from '../query';
import type { EngineJob, EngineReply } from './engine';
import { requireReadOnlyQuery } from './read-only';
import { definitions, type Table, tablesOf } from './tables';

const limit = { ms: 10_000, rows: 500, characters: mostResultCharacters };
const loadingMs = 20_000;
const csvOptions = `header=false, auto_detect=false, parallel=false, escape='"'`;

function enginePath(): string {
  return fileURLToPath(new URL(import.meta.url.endsWith('.ts') ? 'engine.ts' : 'cypher.js', import.meta.url));
}

function tooCostly(exceeded: 'time' | 'memory'): Refusal {
  return new Refusal(
    'too_large',
    exceeded === 'time'
      ? msg`The query was stopped: it needs more than ${limit.ms / 1000} seconds.`
      : msg`The query was stopped: it ran out of memory.`,
    msg`Start from fewer nodes, and give each path of variable length a small upper bound.`,
  );
}

async function writeTable(folder: string, { name, ends, csv }: Table, index: number): Promise<string> {
  await writeFile(join(folder, `${index}.csv`), csv);
  const labels = ends ? `, from='${ends[0]}', to='${ends[1]}'` : '';
  return `COPY ${name} FROM '${index}.csv' (${csvOptions}${labels})`;
}

/** Runs the query in a child process, which can be killed at any moment and frees all its memory on exit. */
async function runEngine(job: EngineJob, cwd: string, signal: AbortSignal): Promise<EngineReply> {
  const running = promisify(execFile)(process.execPath, [enginePath()], {
    cwd,
    env: { ...childEnvironment(), ELECTRON_RUN_AS_NODE: '1' },
    signal,
    timeout: loadingMs + job.limit.ms,
    killSignal: 'SIGKILL',
    windowsHide: true,
  });
  running.child.stdin?.on('error', () => {}).end(JSON.stringify(job));
  try {
    return JSON.parse((await running).stdout);
  } catch (error) {
    signal.throwIfAborted();
    if (running.child.signalCode === 'SIGKILL') return { exceeded: running.child.killed ? 'time' : 'memory' };
    throw new Refusal(
      'internal',
      msg`The Cypher engine stopped without an answer.`,
      msg`Try a simpler query. If none works, install GitManager again.`,
      String(error),
    );
  }
}

/** Runs one read-only query on a temporary database that is built from the working tree's graph. */
export async function runCypher(
  { graph, signal }: QueryContext,
  input: { cypher: string; ms?: number },
): Promise<CypherResult> {
  const cypher = requireReadOnlyQuery(input.cypher);
  const whole = await graph();
  const [tables, unread] = [tablesOf(whole), partlyReadFiles(whole)];
  const folder = await mkdtemp(join(tmpdir(), 'gitmanager-cypher-'));
  try {
    const copies = await Promise.all(tables.map((table, index) => writeTable(folder, table, index)));
    const job = { setup: [...definitions, ...copies], cypher, limit: { ...limit, ms: input.ms ?? limit.ms } };
    const reply = await runEngine(job, folder, signal);
    if ('exceeded' in reply) throw tooCostly(reply.exceeded);
    if (!('failure' in reply)) return { ...reply, ...(unread.length > 0 && listUnread(unread)) };
    throw new Refusal(
      'invalid_argument',
      msg`The query failed: ${reply.failure.slice(0, 1000)}`,
      msg`Check it against the graph's schema, and try again.`,
    );
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
