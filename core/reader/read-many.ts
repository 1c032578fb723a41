import { inEnglish, msg } from '../schemas/message';
import { isWithin } from '../schemas/paths';
import { mostResultCharacters, type ReadManyResult, type SkippedFile } from '../schemas/reading';
import { Refusal } from '../schemas/refusal';
import { pathMatcher } from '../settings/path-patterns';
import { globMatcher } from './glob';
import { listMatching } from './listing';
import { isProjectPath, projectPath } from './paths';
import type { Policy } from './policy/policy';
import { openReadable, readFilePage } from './read-file';

const most = { files: 50, opened: 150, characters: 34_000, skipped: 100 };
/** With fewer characters than this left in the result, the start of another file would be of no use. */
const fewestCharacters = 2000;

function toSkippedFile(path: string, error: unknown): SkippedFile {
  const { code, reason: message } = Refusal.from(error);
  return { path, reason: code, message };
}

/** Returns a test for the paths that `expand` may choose, so that no other is looked for on disk. */
function mayName(given: string): (path: string) => boolean {
  // A name that is refused chooses nothing, and `expand` says why.
  const unlessRefused = (create: () => (path: string) => boolean) => {
    try {
      return create();
    } catch (error) {
      if (error instanceof Refusal) return () => false;
      throw error;
    }
  };
  const isBelow = unlessRefused(() => {
    const folder = projectPath(given);
    return (path) => isWithin(path, folder);
  });
  const matches = unlessRefused(() => globMatcher(given));
  return (path) => isBelow(path) || matches(path);
}

/** Expands a file, a folder or a glob into paths. A name such as `app/[id]/page.ts` is first tried as a file. */
function expand(given: string, listed: readonly string[]): string[] {
  const path = projectPath(given);
  const named = listed.filter((file) => isWithin(file, path));
  if (named.length > 0) return named;
  if (!/[*?[{]/.test(path)) return [given];
  const matching = listed.filter(globMatcher(given));
  if (matching.length > 0) return matching;
  throw new Refusal('not_found', msg`No file matches ${given}.`, msg`Correct it and try again.`);
}

/** The first page of each file that some paths, folders and patterns name, in the order asked. */
export async function readMany(
  policy: Policy,
  { paths, exclude }: { paths: readonly string[]; exclude: readonly string[] },
  rev: string | undefined,
): Promise<ReadManyResult> {
  const matchers = paths.map(mayName);
  const isAsked = (path: string) => matchers.some((matches) => matches(path)) && isProjectPath(path);
  const listed = (await listMatching(policy, '', rev, isAsked)).map(({ path }) => path);
  const isExcluded = pathMatcher(exclude);
  const files: ReadManyResult['files'] = [];
  const skipped: SkippedFile[] = [];
  const wanted = paths.flatMap((given) => {
    try {
      return expand(given, listed);
    } catch (error) {
      skipped.push(toSkippedFile(given, error));
      return [];
    }
  });
  const { true: excluded = [], false: included = [] } = Object.groupBy(
    new Set(wanted),
    (path) => `${isExcluded(path)}`,
  );

  let room = most.characters;
  for (const [index, path] of included.entries()) {
    policy.signal?.throwIfAborted();
    if (files.length === most.files || index >= most.opened || room < fewestCharacters) {
      skipped.push({ path, reason: 'limit', message: msg`This call is full. Ask for it in another.` });
      continue;
    }
    try {
      const file = await openReadable(policy, path, rev);
      if (file.image) {
        skipped.push({ path, reason: 'binary', message: msg`It is a picture, which read_file shows.` });
      } else if (!files.some((read) => read.path === file.path)) {
        const page = readFilePage(policy, file, {}, room);
        files.push(page);
        room -= JSON.stringify(page).length;
      }
    } catch (error) {
      policy.signal?.throwIfAborted();
      skipped.push(toSkippedFile(path, error));
    }
  }
  for (const path of excluded) skipped.push({ path, reason: 'excluded', message: msg`It matches exclude.` });
  room += mostResultCharacters - most.characters;
  const named = skipped.slice(0, most.skipped).filter((file) => {
    room -= JSON.stringify(inEnglish(file)).length;
    return room >= 0;
  });
  const unnamed = Object.entries(Object.groupBy(skipped.slice(named.length), ({ reason }) => reason));
  return {
    files,
    skipped: named,
    moreSkipped: Object.fromEntries(unnamed.map(([reason, others = []]) => [reason, others.length])),
  };
}
