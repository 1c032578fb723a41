import { streamMatchingCommits } from '../../git/commands/log-search';
import { findCommit } from '../../git/commands/rev-parse';
import type { Repository } from '../../git/repository';
import type { Citation } from '../../schemas/citation';
import { hasCode } from '../../schemas/refusal';
import { type FileSource, readFileBytes, sha256Of } from '../file-bytes';
import { keyedSha256 } from '../masking/masked-file';

const versionsSearched = 10;
/** A file with few versions in a long history would have Git walk all of it. */
const searchBudgetMs = 2000;

async function* latestVersions(repository: Repository, path: string, signal?: AbortSignal) {
  const head = await findCommit(repository, 'HEAD', signal);
  if (!head) return;
  yield { path, rev: head };
  const budget = AbortSignal.timeout(searchBudgetMs);
  let left = versionsSearched;
  try {
    const options = { signal: signal ? AbortSignal.any([signal, budget]) : budget };
    for await (const commits of streamMatchingCommits(repository, [head], { path }, options)) {
      for (const commit of commits) {
        if (left-- === 0) return;
        yield { path: commit.path ?? path, rev: commit.id };
      }
    }
  } catch (error) {
    // Following a rename fails in a clone that lacks a file's content.
    if (!budget.aborted && !hasCode(error, 'git_failed')) throw error;
  }
}

/**
 * Whether a citation refers to the bytes with this SHA-256. For a file with a secret, the citation has the keyed
 * hash.
 */
export function hasCitedHash({ path, sha256 }: Citation, plainHash: string): boolean {
  return sha256 === plainHash || sha256 === keyedSha256(path, plainHash);
}

/**
 * Finds the versions of a file that have the cited bytes: first among `likely`, then at `HEAD` and in the file's
 * history.
 */
export async function* findCitedVersions(
  repository: Repository,
  citation: Citation,
  likely: readonly FileSource[],
  options: { maxBytes: number; signal: AbortSignal | undefined },
): AsyncGenerator<FileSource & { bytes: Buffer }> {
  for (const sources of [likely, latestVersions(repository, citation.path, options.signal)]) {
    for await (const source of sources) {
      const found = await readFileBytes(repository, source, options);
      if (found.kind !== 'bytes') continue;
      const checkedOut = Buffer.from(found.bytes.toString('latin1').replace(/\r?\n/g, '\r\n'), 'latin1');
      if ([found.bytes, checkedOut].some((bytes) => hasCitedHash(citation, sha256Of(bytes))))
        yield { ...source, bytes: found.bytes };
    }
  }
}
