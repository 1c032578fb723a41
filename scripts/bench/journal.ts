import { atomically } from '../../core/journal/database';
import { readEntries, writeEntry } from '../../core/journal/entries';
import { newStoreId } from '../../core/journal/store';
import { undo } from '../../core/journal/undo';
import { createBranch } from '../../core/refs/branches';
import { openRepository } from '../../core/settings/trust';
import type { Sandbox } from '../../testing/sandbox';
import { type Figure, timeInTurns } from './benchmark';

/** Gives a function that creates a branch and undoes that, in a journal of this many entries. */
async function prepareJournal(sandbox: Sandbox, entryCount: number) {
  const project = sandbox.repository(`entries-${entryCount}`);
  project.commit('First', { 'a.txt': 'a' });
  const repository = await openRepository(project.root);
  await createBranch(repository, 'first', 'HEAD');
  const [first] = readEntries(repository);
  atomically(repository, () => {
    for (let sequence = 2; first && sequence <= entryCount; sequence++)
      writeEntry(repository, { ...first, id: newStoreId(), sequence });
  });
  return async () => {
    await createBranch(repository, 'another', 'HEAD');
    await undo(repository, { kind: 'undo' });
  };
}

export async function* journalGrowth(sandbox: Sandbox): AsyncGenerator<Figure> {
  const [long, short] = [await prepareJournal(sandbox, 50_000), await prepareJournal(sandbox, 50)];
  const times = await timeInTurns(15, { run: long }, { run: short });
  yield {
    name: 'A write and its undo, 50,000 journal entries',
    ...times,
    baseline: 'with 50 entries',
    limit: 1.2,
  };
}
