import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { readBranchStates } from '../../../core/git/branches/states';
import { openRepository } from '../../../core/settings/trust';
import type { Sandbox, TestRepository } from '../../../testing/sandbox';
import type { Benchmark } from '../benchmark';
import { cloneOf } from '../graph/project';
import { DrivenWindow } from './driven-window';
import { generateRepository } from './generate';
import { firstHistory } from './launch';
import { focus, pressIn, scrollList, shown } from './page';
import { taskTimes } from './task-times';
import { timeCommand } from './time-command';

const branchCount = 5000;
const list = '.branches .list';

/** Adds branches in 50 folders. A third is merged, a third squashed and a third open, and half have an upstream. */
function addBranches(project: TestRepository): void {
  const bases = project.git('rev-list', '--first-parent', `--max-count=${branchCount}`, 'main').split('\n');
  const commit = (ref: string, index: number) =>
    `commit ${ref}\ncommitter Author <author@example.test> ${1_700_000_000 + index} +0000\ndata 5\nWork\n\n`;
  const file = (index: number) => `M 100644 inline work/${index % 100}/${index}.txt\ndata 5\nwork\n\n`;
  const nameOf = (index: number) => `team-${index % 50}/change-${index}`;
  const stream = bases.map((base, index) => {
    const ref = `refs/heads/${nameOf(index)}`;
    if (index % 3 === 0) return `reset ${ref}\nfrom ${base}\n`;
    const squash = `${commit('refs/heads/main', index + 1)}${index === 1 ? `from ${bases[0]}\n` : ''}${file(index)}`;
    return `${commit(ref, index)}from ${base}\n${file(index)}${index % 3 === 1 ? squash : ''}`;
  });
  project.gitBytes(['fast-import', '--quiet'], stream.join(''));
  const upstreams = bases.map((_, index) =>
    index % 2 ? `[branch "${nameOf(index)}"]\nremote = origin\nmerge = refs/heads/main\n` : '',
  );
  project.write({ '.git/config': project.read('.git/config') + upstreams.join('') });
  project.git('reset', '--quiet', '--hard');
}

async function projectWithBranches(sandbox: Sandbox, source: string | undefined): Promise<TestRepository> {
  const project = cloneOf(sandbox, source ?? (await generateRepository(sandbox, 'small')).root);
  if (source) project.git('fetch', '--quiet', '--update-head-ok', 'origin', 'refs/heads/*:refs/heads/*');
  else addBranches(project);
  project.git('pack-refs', '--all');
  return project;
}

const activities: Record<string, (window: DrivenWindow, project: TestRepository) => Promise<unknown>> = {
  'Listing the branches and their states': (window) => window.inPage(shown, '.branches .action'),
  Scrolling: (window) => window.inPage(scrollList, list, 120, 20),
  async Filtering(window) {
    await window.inPage(focus, '.branch-filter input');
    for (const character of 'e-1') {
      await window.send({ kind: 'type', character });
      await pause(150);
    }
  },
  'Selecting all': (window) => window.inPage(pressIn, list, { key: 'a', ctrlKey: true }),
  async 'A branch made in a terminal'(window, project) {
    await window.inPage(scrollList, list, 1, -branchCount);
    project.git('branch', 'a-new-one-1', 'HEAD~');
    await window.inPage(shown, '.branches [title="a-new-one-1"] ~ .standing');
  },
};

/** Measures the list of branches, with 5,000 generated ones or with those of `--repo`. */
export const manyBranches: Benchmark = async function* (sandbox, options) {
  const project = await projectWithBranches(sandbox, options.repo);
  const repository = await openRepository(project.root);
  const baselineValue = timeCommand(project, 'git', 'branch', '-vv', '--merged');
  for (const name of ['first time', 'again']) {
    const start = performance.now();
    let counted = 0;
    const { branches } = await readBranchStates(repository, (ref) => ref.startsWith('refs/heads/'), {
      onCounted() {
        counted = performance.now() - start;
      },
    });
    const squashed = branches.filter(({ merged }) => merged?.copy).length;
    const value = performance.now() - start;
    yield {
      name: `Counting ${branches.length} branches, ${name}`,
      value: counted,
      baseline: 'git branch -vv --merged',
      baselineValue,
    };
    yield { name: `  With finding the ${squashed} that were squashed`, value };
  }

  const window = DrivenWindow.on(project);
  try {
    yield {
      name: 'Launch to History',
      value: (await window.inPage(shown, firstHistory)) - window.launchedAt,
    };
    // The first diff loads the editor, which is not the list's doing.
    await window.inPage(shown, '.view-line');
    for (const [activity, perform] of Object.entries(activities)) {
      const times = await taskTimes(window, join(sandbox.root, 'trace.json'), async () => {
        await perform(window, project);
        await pause(1000);
      });
      const longest = (by: 'clock' | 'processor') =>
        times.reduce((most, task) => Math.max(most, task[by]), 0);
      yield { name: `${activity}, longest task by processor time`, value: longest('processor'), max: 50 };
      yield { name: `${activity}, longest task by the clock`, value: longest('clock') };
    }
  } finally {
    await window.close();
  }
};
