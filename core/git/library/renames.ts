import { type ChangedFile, submoduleMode } from '../../schemas/git';
import { splitLines } from '../formats/patch';
import type { Repository } from '../repository';
import { readBlobBytes } from './trees';
import { readBytesOnDisk } from './working-tree';

/** With more pairs than this, only files that are identical are paired. */
const mostPairs = 40_000;
const leastSimilarity = 0.5;

/** Counts how many bytes of a file each distinct line makes up. */
function countBytesByLine(bytes: Buffer) {
  const weights = new Map<string, number>();
  for (const line of splitLines(bytes)) {
    const text = line.toString('latin1').trimEnd();
    weights.set(text, (weights.get(text) ?? 0) + line.length);
  }
  return { weights, size: bytes.length };
}

function similarity(
  one: ReturnType<typeof countBytesByLine>,
  other: ReturnType<typeof countBytesByLine>,
): number {
  let shared = 0;
  for (const [line, weight] of one.weights) shared += Math.min(weight, other.weights.get(line) ?? 0);
  return shared / Math.max(one.size, other.size, 1);
}

/** Pairs each deleted file with the most similar added one, and lists the pair as a rename. */
export async function detectRenames(
  repository: Repository,
  files: readonly ChangedFile[],
  signal?: AbortSignal,
) {
  const { deleted = [], added = [] } = Object.groupBy(files, ({ status }) => status);
  const sources = new Map<ChangedFile, ChangedFile>();
  const taken = new Set<ChangedFile>();
  function pair(from: ChangedFile | undefined, to: ChangedFile): void {
    if (!from || taken.has(from) || sources.has(to)) return;
    taken.add(from);
    sources.set(to, from);
  }
  const byId = Map.groupBy(deleted, ({ oldId }) => oldId);
  for (const file of added) pair(byId.get(file.newId)?.shift(), file);

  const gone = deleted.filter((file) => !taken.has(file) && file.oldMode !== submoduleMode);
  const fresh = added.filter((file) => !sources.has(file) && file.newMode !== submoduleMode);
  if (gone.length > 0 && fresh.length > 0 && gone.length * fresh.length <= mostPairs) {
    const read = async (file: ChangedFile) => {
      const id = file.oldId ?? file.newId;
      // A partial clone lacks some content, and such a file is never paired.
      const bytes = await (id ? readBlobBytes(repository, id) : readBytesOnDisk(repository, file.path)).catch(
        () => null,
      );
      return { file, content: countBytesByLine(bytes ?? Buffer.alloc(0)) };
    };
    const earlier = await Promise.all(gone.map(read));
    const pairs: { from: ChangedFile; to: ChangedFile; score: number }[] = [];
    for (const to of fresh) {
      signal?.throwIfAborted();
      const { content } = await read(to);
      for (const from of earlier)
        pairs.push({ from: from.file, to, score: similarity(from.content, content) });
    }
    const alike = pairs.filter(({ score }) => score >= leastSimilarity);
    for (const { from, to } of alike.sort((one, other) => other.score - one.score)) pair(from, to);
  }
  return files.flatMap((file): ChangedFile[] => {
    const from = sources.get(file);
    if (!from) return taken.has(file) ? [] : [file];
    return [{ ...file, status: 'renamed', oldPath: from.path, oldMode: from.oldMode, oldId: from.oldId }];
  });
}
