import type { Repository } from './repository';
import { readText } from './run';

/** Stores bytes as they are, through no filter and no conversion of line ends, and gives their id. */
export function storeBlob(repository: Repository, bytes: Buffer, signal?: AbortSignal): Promise<string> {
  return readText(repository, ['hash-object', '-w', '--no-filters', '--stdin'], { input: bytes, signal });
}
