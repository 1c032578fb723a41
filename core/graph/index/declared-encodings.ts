import type { Repository } from '../../git/repository';
import { readEncodingAttributes } from '../../reader/declared-encoding';
import type { GraphSource } from '../query';
import type { HashChange } from './file-list';
import type { IndexedFiles } from './indexed-sources';
import { termFinder } from './term-finder';

/**
 * Asks Git about the files that are not UTF-8, which most projects have none of. It returns a hash for each one
 * whose encoding is declared, under which it is parsed again.
 */
export async function findDeclaredHashes(
  repository: Repository,
  source: GraphSource,
  { files, indexes }: IndexedFiles,
  signal: AbortSignal,
): Promise<HashChange[]> {
  const paths = [...termFinder(indexes)([['noted', 'encodingUnsure']])];
  return [...(await readEncodingAttributes(repository, paths, signal))].flatMap(
    ([path, declared]): HashChange[] => {
      const encoding = source === 'working' ? declared.onDisk : declared.inGit;
      return encoding ? [[path, `${files.hashOf(path)}|${encoding}`]] : [];
    },
  );
}
