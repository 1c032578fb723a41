import { linesOfHunks, type PickedLines } from '../core/changes/apply-lines';
import { listChangedFiles, readPatch } from '../core/git/commands/diff';
import type { LineSelection } from '../core/schemas/git';
import { openRepository } from '../core/settings/trust';
import type { TestRepository } from './sandbox';

/** Selects lines of a file's diff as the window does. With none given, it selects every changed line. */
export async function selectLines(
  project: TestRepository,
  kind: 'staged' | 'unstaged',
  path: string,
  lines?: Partial<PickedLines>,
): Promise<LineSelection> {
  const repository = await openRepository(project.root);
  const file = (await listChangedFiles(repository, { kind })).find((change) => change.path === path);
  if (!file) throw new Error(`${path} has not changed`);
  const { version, hunks } = await readPatch(repository, { kind }, file);
  return { path, version, removed: [], added: [], ...(lines ?? linesOfHunks(hunks)) };
}
