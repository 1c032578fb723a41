import { hash } from 'node:crypto';
import { join } from 'node:path';
import { version } from '../../package.json';
import { readStatus, showsUntracked } from '../git/commands/status';
import type { Repository } from '../git/repository';
import { stampOf, statOf } from '../graph/index/stamps';
import { IndexStore } from '../graph/index/store';
import { homeFolder } from '../settings/home';
import { listRetainedRules } from '../settings/retained-rules';
import { readTeamRules } from '../settings/team-rules';

/** Raise this when a stored answer would now be computed differently. */
const format = 12;

interface Row<Answer> {
  state: string;
  /** The stamp of each file that the answer cites. Git's status hides changes to a file that is assumed unchanged. */
  stamps: [path: string, stamp: number][];
  answer: Answer;
}

interface Question<Answer> {
  name: string;
  /** Everything that the answer depends on besides the repository's state. */
  input: unknown;
  compute(): Promise<Answer>;
  /** Checks an answer against what Git's status does not show, and rejects one that is incomplete. */
  holds?(answer: Answer): boolean | Promise<boolean>;
}

/**
 * Returns a hash of `HEAD`, the uncommitted changes and the rules that withhold files. It is `undefined` if a change
 * could go unnoticed, as when a file was saved a moment ago.
 */
async function readState(repository: Repository, input: unknown, signal: AbortSignal | undefined) {
  const { root, gitDir, commonDir, id } = repository;
  const [{ head, files }, { deny }, retained, isComplete] = await Promise.all([
    readStatus(repository, signal),
    readTeamRules(repository),
    listRetainedRules(repository),
    showsUntracked(repository),
  ]);
  const now = Date.now();
  const others = [
    join(gitDir, 'info/sparse-checkout'),
    ...['shallow', 'config', 'info/exclude', 'info/attributes'].map((name) => join(commonDir, name)),
  ];
  const stamps = [...files.map(({ path }) => join(root, path)), ...others].map((location) =>
    stampOf(statOf(location), now),
  );
  const parts = [format, version, homeFolder(), id, input, head, files, stamps, deny, retained];
  return isComplete && !stamps.some(Number.isNaN) ? hash('sha1', JSON.stringify(parts)) : undefined;
}

function pathsIn(value: unknown): string[] {
  if (typeof value !== 'object' || value === null) return [];
  const own = 'path' in value && 'citation' in value ? [String(value.path)] : [];
  return [...own, ...Object.values(value).flatMap(pathsIn)];
}

/**
 * Returns the stored answer to a question if the repository has not changed since, and otherwise computes and stores
 * it. A stored answer costs one `git status`, and does not start the code graph.
 */
export async function storedAnswer<Answer>(
  repository: Repository,
  { name, input, compute, holds = () => true }: Question<Answer>,
  signal?: AbortSignal,
): Promise<Answer> {
  const store = new IndexStore(repository);
  const key = `answer ${name} ${repository.root}`;
  const stampNow = (path: string) => stampOf(statOf(join(repository.root, path)), Date.now());
  // If the state cannot be read, the answer may still be known, or else fails with its own reason.
  const stateNow = () => readState(repository, input, signal).catch(() => undefined);
  const state = await stateNow();
  const row = state === undefined ? undefined : store.readJson<Row<Answer>>(key);
  const isCurrent =
    row && row.state === state && row.stamps.every(([path, stamp]) => stampNow(path) === stamp);
  if (isCurrent && (await holds(row.answer))) return row.answer;
  const answer = await compute();
  const stamps = Array.from(new Set(pathsIn(answer)), (path): [string, number] => [path, stampNow(path)]);
  if (state !== undefined && (await holds(answer)) && state === (await stateNow()))
    store.writeJson(key, { state, stamps, answer } satisfies Row<Answer>);
  return answer;
}
