import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { GitOperation } from '../../schemas/git';
import { readStateFile } from '../files/state-file';
import type { Repository } from '../repository';
import { findCommit } from './rev-parse';

/** The command that stopped part-way in this working tree, whoever began it. */
export async function findStoppedOperation(repository: Repository): Promise<GitOperation | null> {
  const has = (name: string) => existsSync(join(repository.gitDir, name));
  // With reftable these two are refs in the table, and otherwise they are files.
  const hasRef = async (name: string) =>
    has('reftable') ? (await findCommit(repository, name)) !== null : has(name);

  if (has('rebase-apply/applying')) return 'am';
  if (has('rebase-merge') || has('rebase-apply')) return 'rebase';
  if (has('MERGE_HEAD')) return 'merge';
  if (await hasRef('CHERRY_PICK_HEAD')) return 'cherry-pick';
  if (await hasRef('REVERT_HEAD')) return 'revert';
  if (has('sequencer/todo')) {
    const todo = readStateFile(join(repository.gitDir, 'sequencer/todo'));
    return todo.startsWith('revert') ? 'revert' : 'cherry-pick';
  }
  return has('BISECT_LOG') ? 'bisect' : null;
}
