import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import type { Sandbox } from '../../../testing/sandbox';
import type { Figure } from '../benchmark';
import { DrivenWindow } from './driven-window';
import { pathOf, sourceOf } from './generate';
import { firstHistory } from './launch';
import { click, focus, pressIn, scrollList, shown, textShown } from './page';
import { taskTimes } from './task-times';

const files = 2000;

/** Of every four files, two have a real edit, one is formatted, and one has a function renamed. */
function changedSourceOf(file: number): string {
  const text = sourceOf(file, 0);
  if (file % 4 === 0) return text.replaceAll('  ', '    ');
  return file % 4 === 1 ? text.replaceAll(`total${file}(`, `sum${file}(`) : sourceOf(file, 1);
}

async function type(window: DrivenWindow, selector: string, text: string): Promise<void> {
  await window.inPage(focus, selector);
  for (const character of text) {
    await window.send({ kind: 'type', character });
    await pause(80);
  }
}

async function pressOften(window: DrivenWindow, selector: string, key: string): Promise<void> {
  for (let count = 0; count < 20; count++) {
    await window.inPage(pressIn, selector, { key });
    await pause(150);
  }
}

const activities: Record<string, (window: DrivenWindow) => Promise<unknown>> = {
  async Opening(window) {
    await window.inPage(click, '.review-start .primary');
    await window.inPage(shown, '.review-tree .row', '.review-toolbar ~ .diff-list .view-line');
  },
  async 'The graph answering, then sorting and folding'(window) {
    await window.inPage(shown, '.review-risks[aria-busy="false"]');
    await window.inPage(textShown, 'Show all');
  },
  'Scrolling the diff': (window) => window.inPage(scrollList, '.review-toolbar ~ .diff-list', 180, 4),
  'Scrolling the tree': (window) => window.inPage(scrollList, '.review-tree', 180, 5),
  'Marking files as viewed': (window) => pressOften(window, '.review-tree', ' '),
  Filtering: (window) => type(window, '.review-filter input', 'total12'),
  async Finding(window) {
    await type(window, '.review-toolbar .find-box input', 'allowance');
    await window.inPage(shown, '.diff-found.current');
    await pressOften(window, '.review-toolbar .find-box input', 'Enter');
  },
};

/** Reviews a branch that changes 2,000 source files, which nothing has indexed. */
export async function* reviewing(sandbox: Sandbox): AsyncGenerator<Figure> {
  const project = sandbox.repository();
  const all = (textOf: (file: number) => string) =>
    Object.fromEntries(Array.from({ length: files }, (_, file) => [pathOf(file), textOf(file)]));
  project.commit(
    'Add the modules',
    all((file) => sourceOf(file, 0)),
  );
  project.git('switch', '--create', 'topic');
  project.commit('Change every module', all(changedSourceOf));
  project.commit('Add a note', { 'note.ts': 'export const note = 1;\n' });
  const window = DrivenWindow.on(project);
  try {
    await window.inPage(shown, firstHistory, '.view-line');
    await window.inPage(click, '.workspace-tab:nth-child(3)');
    await window.inPage(shown, '.review-start .primary');
    await pause(2000);
    for (const [activity, perform] of Object.entries(activities)) {
      let [start, end] = [0, 0];
      const times = await taskTimes(window, join(sandbox.root, 'trace.json'), async () => {
        start = Date.now();
        await perform(window);
        end = Date.now();
        await pause(500);
      });
      if (/Opening|graph/.test(activity)) yield { name: `${activity}, in all`, value: end - start };
      const longest = (by: 'clock' | 'processor') =>
        times.reduce((most, task) => Math.max(most, task[by]), 0);
      yield { name: `${activity}, longest task by processor time`, value: longest('processor'), max: 50 };
      yield { name: `${activity}, longest task by the clock`, value: longest('clock') };
      const slow = times.filter(({ processor }) => processor > 50).length;
      yield {
        name: `${activity}, over 50 ms of processor time`,
        value: slow,
        unit: `of ${times.length} tasks`,
      };
    }
  } finally {
    await window.close();
  }
}
