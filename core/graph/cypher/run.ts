import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { withScratchFolder } from '../../git/files/scratch';
import type { CypherResult } from '../../schemas/graph';
import { msg } from '../../schemas/message';
import { mostResultCharacters } from '../../schemas/reading';
import { Refusal } from '../../schemas/refusal';
import type { Graph } from '../graph';
import { originOf } from '../index/graph-from';
import { listUnread } from '../queries/gaps';
import { partlyReadFiles } from '../queries/unread';
import type { QueryContext } from '../query';
import type { Sources } from '../resolve/sources';
import type { EngineJob, EngineReply } from './engine';
import { EngineProcess } from './engine-process';
import { requireReadOnlyQuery } from './read-only';
import { definitions, type Table, tablesOf } from './tables';

const limit = { ms: 10_000, rows: 500, characters: mostResultCharacters };
const idleMs = 120_000;
const csvOptions = `header=false, auto_detect=false, parallel=false, escape='"'`;

/** A large graph is replaced by a copy after each query, so the engine's is known by its sources. */
let idle: { engine: EngineProcess; loaded: WeakRef<Sources>; timer: NodeJS.Timeout } | undefined;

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

/** Returns the engine that the last query left, if that was of the same graph. It is no other query's meanwhile. */
function takeIdleEngine(graph: Graph): EngineProcess | undefined {
  const { engine, loaded, timer } = idle ?? {};
  clearTimeout(timer);
  idle = undefined;
  if (loaded?.deref() === originOf(graph).sources && engine?.isRunning) return engine;
  engine?.end();
  return undefined;
}

async function loadAndAsk(engine: EngineProcess, graph: Graph, job: EngineJob, signal: AbortSignal) {
  return withScratchFolder(async (folder) => {
    const copies = await Promise.all(tablesOf(graph).map((table, index) => writeTable(folder, table, index)));
    return engine.ask({ ...job, setup: { folder, statements: [...definitions, ...copies] } }, signal);
  });
}

/** Starting the engine and filling its tables takes seconds, so it is kept a while for the next query. */
async function askEngine(graph: Graph, job: EngineJob, signal: AbortSignal): Promise<EngineReply> {
  const kept = takeIdleEngine(graph);
  const engine = kept ?? new EngineProcess();
  let reply: EngineReply | undefined;
  try {
    reply = await (kept ? kept.ask(job, signal) : loadAndAsk(engine, graph, job, signal));
    return reply;
  } finally {
    // One that has met a limit may hold gigabytes.
    if (!reply || 'exceeded' in reply || idle) engine.end();
    else {
      const timer = setTimeout(() => engine.end(), idleMs).unref();
      idle = { engine, timer, loaded: new WeakRef(originOf(graph).sources) };
    }
  }
}

/** Runs one read-only query on a database in memory that is built from the working tree's graph. */
export async function runCypher(
  { graph, signal }: QueryContext,
  input: { cypher: string; ms?: number },
): Promise<CypherResult> {
  const cypher = requireReadOnlyQuery(input.cypher);
  const whole = await graph();
  const reply = await askEngine(whole, { cypher, limit: { ...limit, ms: input.ms ?? limit.ms } }, signal);
  if ('exceeded' in reply) throw tooCostly(reply.exceeded);
  const unread = partlyReadFiles(whole);
  if (!('failure' in reply)) return { ...reply, ...(unread.length > 0 && listUnread(unread)) };
  throw new Refusal(
    'invalid_argument',
    msg`The query failed: ${reply.failure.slice(0, 1000)}`,
    msg`Check it against the graph's schema, and try again.`,
  );
}
