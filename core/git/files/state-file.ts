import { readFileSync, statSync } from 'node:fs';

/** Reads one of Git's small state files, without its last line end. It is empty if there is no such file. */
export function readStateFile(path: string): string {
  return statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path, 'utf8').trimEnd() : '';
}
