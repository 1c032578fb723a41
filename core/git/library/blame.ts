import type { Blame, BlameRange } from '../../schemas/history';
import { splitLines } from '../formats/patch';
import { longestSubject, noCommittedVersion, noSuchLines } from '../read-results';
import type { Reads } from '../reads';
import type { Repository } from '../repository';
import { createCommitReader, NewestFirst } from './commits';
import { findFormerPath } from './history';
import { readIndex } from './index-file';
import { compareBytes } from './patches';
import { lookUpCommit } from './refs';
import { folderMode, listVersions, readBlobBytes } from './trees';
import { readBytesAsStored } from './working-tree';

/** A line of the blamed file, and its number in the version that is being asked about. */
interface Line {
  final: number;
  own: number;
}

/** As in Git's own blame: a version of the file, with the lines that may have come from it. */
interface Suspect {
  path: string;
  blob: string;
  lines: Line[];
}

async function findBlob(repository: Repository, commit: string, path: string) {
  const version = (await listVersions(repository, commit, { paths: [path], recursive: false })).get(path);
  return version?.mode === folderMode ? undefined : version?.id;
}

/** Finds a file in each parent, following renames. If one parent has the same bytes, only that one is given. */
async function findInParents(
  repository: Repository,
  id: string,
  parents: readonly string[],
  { path, blob }: Omit<Suspect, 'lines'>,
) {
  const byName = [];
  for (const commit of parents) {
    const before = await findBlob(repository, commit, path);
    if (before === blob) return [{ commit, path, blob }];
    byName.push({ commit, before });
  }
  const found = [];
  for (const { commit, before } of byName) {
    const then = before ? path : await findFormerPath(repository, commit, id, path);
    const renamed = before ?? (await findBlob(repository, commit, then));
    if (renamed) found.push({ commit, path: then, blob: renamed });
  }
  return found;
}

/** Splits lines into those that `before` has too, with their numbers there, and those that are new. */
function splitInherited(before: Buffer, after: Buffer, lines: readonly Line[]) {
  const hunks = compareBytes(before, after, { context: 0 });
  const [inherited, fresh]: [Line[], Line[]] = [[], []];
  for (const line of lines) {
    const hunk = hunks.findLast(({ newStart, newLines }) => newStart + (newLines === 0 ? 1 : 0) <= line.own);
    const newEnd = hunk ? hunk.newStart + Math.max(hunk.newLines, 1) : 0;
    const oldEnd = hunk ? hunk.oldStart + Math.max(hunk.oldLines, 1) : 0;
    if (line.own < newEnd) fresh.push(line);
    else inherited.push({ ...line, own: line.own - newEnd + oldEnd });
  }
  return { inherited, fresh };
}

function toRanges(lines: readonly Line[], origin: Pick<BlameRange, 'commit' | 'path' | 'previous'>) {
  const ranges: BlameRange[] = [];
  for (const { final, own } of lines.toSorted((one, other) => one.final - other.final)) {
    const last = ranges.at(-1);
    if (last && last.startLine + last.lineCount === final && last.originalLine + last.lineCount === own)
      last.lineCount++;
    else ranges.push({ startLine: final, lineCount: 1, originalLine: own, ...origin });
  }
  return ranges;
}

/** Follows each line from parent to parent, and blames the first commit whose parents lack it. */
export const readBlame: Reads['readBlame'] = async (repository, path, options = {}) => {
  const { commit: asked, startLine = 1, endLine = Infinity, signal } = options;
  const read = await createCommitReader(repository, signal);
  const tip = asked ?? (await lookUpCommit(repository, 'HEAD'));
  const blob = tip && (await findBlob(repository, tip, path));
  if (!tip || !blob) throw noCommittedVersion(path);
  const committed = await readBlobBytes(repository, blob);
  const content = asked
    ? committed
    : await readBytesAsStored(repository, path, (await readIndex(repository, [path]))[0]);
  const all = splitLines(content).map((_, index) => ({ final: index + 1, own: index + 1 }));
  if (startLine > Math.max(all.length, 1)) throw noSuchLines(path, all.length);

  const { inherited, fresh } = splitInherited(committed, content, all.slice(startLine - 1, endLine));
  const blame: Blame = {
    ranges: toRanges(fresh, { commit: null, path, previous: { commit: tip, path } }),
    commits: {},
  };
  const suspects = new Map<string, Suspect[]>();
  const queue = new NewestFirst();
  async function addSuspect(id: string, added: Suspect): Promise<void> {
    if (added.lines.length === 0) return;
    const known = suspects.get(id) ?? [];
    if (known.length === 0) queue.add(await read(id));
    const same = known.find((other) => other.path === added.path);
    if (same) same.lines = same.lines.concat(added.lines);
    else suspects.set(id, [...known, added]);
  }
  await addSuspect(tip, { path, blob, lines: inherited });

  for (const { id, parents, message, author, email, date } of queue) {
    const own = suspects.get(id) ?? [];
    suspects.delete(id);
    for (let { path: name, blob: now, lines } of own) {
      const earlier = await findInParents(repository, id, parents, { path: name, blob: now });
      for (const parent of earlier) {
        const split =
          parent.blob === now
            ? { inherited: lines, fresh: [] }
            : splitInherited(
                await readBlobBytes(repository, parent.blob),
                await readBlobBytes(repository, now),
                lines,
              );
        await addSuspect(parent.commit, { path: parent.path, blob: parent.blob, lines: split.inherited });
        lines = split.fresh;
      }
      if (lines.length === 0) continue;
      const previous = earlier[0] ? { commit: earlier[0].commit, path: earlier[0].path } : null;
      blame.ranges.push(...toRanges(lines, { commit: id, path: name, previous }));
      const [subject = ''] = message.slice(0, longestSubject).split('\n');
      blame.commits[id] = { id, subject, author, email, date: new Date(date).toJSON() ?? '' };
    }
  }
  blame.ranges.sort((one, other) => one.startLine - other.startLine);
  return blame;
};
