import type { Graph } from '../graph';
import type { SourcedContext } from '../queries/cite';
import type { FileDigest, SymbolDigest } from './digest';
import { updateDigests } from './stored-digests';

/** How many symbols and files of the product certainly use a symbol. A file's top-level code counts as one symbol. */
export interface Usage {
  users: number;
  files: number;
}

/** The whole of a source tree in outline, for the questions that are about all of it. */
export interface Survey {
  /** Reads every file's digest in path order. Only a few are in memory at a time. */
  files(): Iterable<FileDigest>;
  usageOf(path: string, symbol: SymbolDigest): Usage;
}

const unused: Usage = { users: 0, files: 0 };

function findOverriders(files: Iterable<FileDigest>): Map<string, string[]> {
  const overriders = new Map<string, string[]>();
  for (const { path, symbols } of files) {
    for (const { key, overrides = [] } of symbols) {
      for (const id of overrides) {
        if (!overriders.has(id)) overriders.set(id, []);
        overriders.get(id)?.push(`${path}#${key}`);
      }
    }
  }
  return overriders;
}

/** Counts the users of each symbol, by its id. A use of a method is also a use of each method that overrides it. */
function countUsage(files: Survey['files']): Map<string, Usage> {
  const overriders = findOverriders(files());
  const counted = new Map<string, Usage>();
  for (const { path, symbols, uses } of files()) {
    const usersOf = new Map<string, Set<number>>();
    for (const [file, targets] of uses) {
      for (const [key, ...users] of targets) {
        const ids = new Set([`${file}#${key}`]);
        for (const id of ids) {
          for (const overrider of overriders.get(id) ?? []) ids.add(overrider);
          const isOwn = id.startsWith(`${path}#`);
          for (const user of users) {
            if (isOwn && id === `${path}#${symbols[user]?.key}`) continue;
            usersOf.set(id, (usersOf.get(id) ?? new Set<number>()).add(user));
          }
        }
      }
    }
    for (const [id, { size }] of usersOf) {
      const { users, files } = counted.get(id) ?? unused;
      counted.set(id, { users: users + size, files: files + 1 });
    }
  }
  return counted;
}

const surveys = new WeakMap<Graph, Survey>();

export async function surveyOf(graph: Graph, context: SourcedContext): Promise<Survey> {
  const known = surveys.get(graph);
  if (known) return known;
  const files = await updateDigests(graph, context);
  const usage = countUsage(files);
  const survey: Survey = { files, usageOf: (path, { key }) => usage.get(`${path}#${key}`) ?? unused };
  surveys.set(graph, survey);
  return survey;
}

/** Brings the stored digests up to date, so that a later query finds them ready. */
export async function prepareSurvey(graph: Graph, _: object, context: SourcedContext): Promise<void> {
  await surveyOf(graph, context);
}
