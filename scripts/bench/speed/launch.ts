import { rmSync } from 'node:fs';
import type { TestRepository } from '../../../testing/sandbox';
import type { Figure, Options } from '../benchmark';
import { measureInTurns } from '../benchmark';
import { DrivenWindow } from './driven-window';
import { timeLazygit } from './lazygit';
import { shown } from './page';
import { timeCommand } from './time-command';

const rounds = 5;

export const firstHistory = '.commits .subject';
export const firstChanges = '.changes-files > :not(.loading)';

function timeLaunch(window: DrivenWindow, ...selectors: string[]): Promise<number> {
  return window.use(async () => (await window.inPage(shown, ...selectors)) - window.launchedAt);
}

export async function* launching(project: TestRepository, { lazygit }: Options): AsyncGenerator<Figure> {
  const baseline = async () =>
    (await timeLaunch(DrivenWindow.empty(project), 'main')) + timeCommand(project, 'git', 'status');
  for (const hasGraph of [true, false]) {
    const way = hasGraph ? 'with a commit-graph' : 'without one';
    if (hasGraph) project.git('commit-graph', 'write', '--reachable');
    else rmSync(project.path('.git/objects/info/commit-graph'), { force: true });
    const ours = () => timeLaunch(DrivenWindow.on(project), firstHistory, firstChanges);
    yield {
      name: `Launch to History and Changes, ${way}`,
      baseline: 'an empty window and git status',
      limit: 1.3,
      ...(await measureInTurns(rounds, ours, baseline)),
    };
    if (!lazygit) continue;
    const history = () => timeLaunch(DrivenWindow.on(project), firstHistory);
    yield {
      name: `Launch to History, ${way}`,
      baseline: 'lazygit',
      ...(await measureInTurns(3, history, () => timeLazygit(project, lazygit))),
    };
  }
}
