import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Submodule } from '../../schemas/network';
import { inBatches, splitRecords } from '../formats/records';
import type { Repository } from '../repository';
import { readGit } from '../run';
import { listIndex } from './entries';

async function declaredPaths(repository: Repository, signal?: AbortSignal): Promise<string[]> {
  if (!existsSync(join(repository.root, '.gitmodules'))) return [];
  const args = ['config', '--file=.gitmodules', '-z', '--get-regexp', String.raw`^submodule\..*\.path$`];
  const { stdout } = await readGit(repository, args, { signal, expect: [1] });
  return splitRecords(stdout)
    .map((record) => record.slice(record.indexOf('\n') + 1))
    .filter((path) => !/^$|^[/\\]|(?:^|[/\\])\.\.(?:[/\\]|$)/.test(path));
}

/** The four letters of `git status` for each changed submodule: `S`, then its commit, modified and untracked files. */
async function readStates(repository: Repository, paths: string[], signal?: AbortSignal) {
  const args = [
    'status',
    '--porcelain=v2',
    '--ignore-submodules=none',
    '--untracked-files=normal',
    '--no-renames',
    '-z',
  ];
  const { stdout } = await readGit(repository, args, { paths, signal });
  const records = splitRecords(stdout).map((record) => record.split(' '));
  return new Map(records.map((fields) => [fields.slice(8).join(' '), fields[2] ?? '']));
}

/** The submodules that both `.gitmodules` and the index name. One with a merge conflict is left out. */
export async function listSubmodules(repository: Repository, signal?: AbortSignal): Promise<Submodule[]> {
  const submodules: Submodule[] = [];
  for (const paths of inBatches(await declaredPaths(repository, signal))) {
    const [entries, states] = await Promise.all([
      listIndex(repository, { paths, signal }),
      readStates(repository, paths, signal),
    ]);
    for (const { path, type, id, stage } of entries) {
      if (type !== 'submodule' || stage !== 0 || !paths.includes(path)) continue;
      const letters = states.get(path) ?? '';
      const isPresent = existsSync(join(repository.root, path, '.git'));
      const state = !isPresent ? 'absent' : letters.includes('C') ? 'moved' : 'current';
      submodules.push({ path, recorded: id, state, hasChanges: /^S.(?:M|.U)/.test(letters) });
    }
  }
  return submodules;
}
