import { listTree } from '../git/commands/entries';
import type { Repository } from '../git/repository';
import { maxCitedBytes } from '../reader/citations/citations';
import { readFileBytes, sha256Of } from '../reader/file-bytes';
import { citationUri } from '../schemas/citation';
import { lineMention } from '../schemas/comments';
import { readLines } from './place-comments';

/**
 * Finds a citation for each `file:line` in a comment that names lines of exactly one file at a commit. A name that was
 * cited before keeps its citation, since its number was meant for that version.
 */
export async function citeMentions(
  repository: Repository,
  body: string,
  rev: string,
  known: Record<string, string>,
): Promise<Record<string, string>> {
  const citations: Record<string, string> = {};
  let paths: string[] | undefined;
  for (const [label, name = '', first, last = first] of body.matchAll(lineMention)) {
    if (known[label]) {
      citations[label] = known[label];
      continue;
    }
    paths ??= (await listTree(repository, rev, { recursive: true })).map(({ path }) => path);
    const [path, other] = paths.includes(name) ? [name] : paths.filter((whole) => whole.endsWith(`/${name}`));
    const [startLine, endLine] = [Number(first), Number(last)];
    if (!path || other || startLine < 1 || endLine < startLine) continue;
    const found = await readFileBytes(
      repository,
      { path, rev },
      { maxBytes: maxCitedBytes, signal: undefined },
    );
    if (found.kind !== 'bytes' || endLine > ((await readLines(repository, rev, path))?.texts.length ?? 0))
      continue;
    const sha256 = sha256Of(found.bytes);
    citations[label] = citationUri({ repositoryId: repository.id, path, startLine, endLine, sha256, rev });
  }
  return citations;
}
