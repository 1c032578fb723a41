/*
 * Git deletes a branch's reflog with the branch, and has no command that writes one back. So the journal keeps the
 * file. A repository that stores its refs in a reftable has no such files, and its reflogs are not kept.
 */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readObjectSizes } from '../git/commands/cat-file';
import type { Repository } from '../git/repository';
import { Disk } from './disk';

const idsOf = (line: string) => line.split(' ', 2).filter((id) => /[^0]/.test(id));

/** Reads the reflogs of these branches. Latin-1 keeps every byte, whatever the encoding. */
export function readReflogFiles({ commonDir }: Repository, refs: readonly string[]): Map<string, string> {
  const disk = new Disk(commonDir);
  const logged = refs.filter((ref) => ref.startsWith('refs/heads/') && disk.file(`logs/${ref}`)?.isFile());
  return new Map(logged.map((ref) => [ref, readFileSync(join(commonDir, 'logs', ref), 'latin1')]));
}

/**
 * Puts the reflogs back under those of branches that have just been made again. A line whose commit has been pruned
 * meanwhile is left out, as `git gc` would have done.
 */
export async function restoreReflogFiles(repository: Repository, saved: ReadonlyMap<string, string>) {
  const linesOf = (text: string) => text.match(/^[0-9a-f]{40,64} [0-9a-f]{40,64} [^\n]*\n/gm) ?? [];
  const ids = new Set([...saved.values()].flatMap(linesOf).flatMap(idsOf));
  const present = await readObjectSizes(repository, [...ids]);
  for (const [ref, newer] of readReflogFiles(repository, [...saved.keys()])) {
    const lines = linesOf(saved.get(ref) ?? '').filter((line) => idsOf(line).every((id) => present.has(id)));
    writeFileSync(join(repository.commonDir, 'logs', ref), lines.join('') + newer, 'latin1');
  }
}
