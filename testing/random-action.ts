import { stage, stageSomeLines, unstage } from '../core/changes/actions';
import { editLine } from '../core/changes/edit-line';
import { untrack } from '../core/changes/untrack';
import { listChangedFiles } from '../core/git/commands/diff';
import type { Repository } from '../core/git/repository';
import { stashPart } from '../core/refs/stash-part';
import type { Dice } from './random-project';
import type { TestRepository } from './sandbox';
import { selectLines } from './shown-diff';

/** Does one of the things that Changes does without a card, and returns its name. It may well be refused. */
export async function runRandomAction(
  project: TestRepository,
  repository: Repository,
  dice: Dice,
): Promise<string> {
  async function withLines(
    kind: 'staged' | 'unstaged',
    act: (lines: Awaited<ReturnType<typeof selectLines>>) => Promise<void>,
  ) {
    const files = (await listChangedFiles(repository, { kind })).filter(
      ({ status, newMode }) => status === 'modified' && newMode?.startsWith('100'),
    );
    if (files.length === 0) return;
    const all = await selectLines(project, kind, dice.pick(files).path);
    await act(dice.oneIn(2) ? all : { ...all, removed: [], added: all.added.slice(0, 1) });
  }
  const actions = {
    stage: () => stage(repository, dice.oneIn(2) ? {} : { paths: ['src/'] }),
    unstage: () => unstage(repository, {}),
    stageLines: () => withLines('unstaged', (lines) => stageSomeLines(repository, lines)),
    stashStaged: () => stashPart(repository, { staged: true }, ''),
    stashStagedLines: () =>
      withLines('staged', (lines) => stashPart(repository, { staged: true, lines }, '')),
    stashLines: () => withLines('unstaged', (lines) => stashPart(repository, { staged: false, lines }, '')),
    untrack: () => untrack(repository, { paths: [dice.pick(['a.txt', 'src/c.txt'])], ignore: dice.oneIn(2) }),
    editLine: () =>
      withLines('unstaged', ({ path, version }) => {
        const [before = ''] = project.read(path).split(/\r?\n/);
        return editLine(repository, { path, version, line: 1, before, after: `${before} mended` });
      }),
  };
  const [name, run] = dice.pick(Object.entries(actions));
  await run();
  return name;
}
