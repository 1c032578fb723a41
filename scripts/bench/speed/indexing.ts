import { rmSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import type { TestRepository } from '../../../testing/sandbox';
import { ScriptedModel } from '../../../testing/scripted-model';
import type { Figure } from '../benchmark';
import { DrivenWindow } from './driven-window';
import { firstChanges, firstHistory } from './launch';
import { ask, focus, longestTask, pressWithMod, scrollList, shown, textShown } from './page';

const paragraph = 'The **total** of a record is its amounts less the `allowance`, and never below zero.\n\n';
const lastWords = 'That is all of it.';

const activities: Record<string, (window: DrivenWindow) => Promise<unknown>> = {
  'Scrolling History': (window) => window.inPage(scrollList, '.commits', 180, 5),
  async Typing(window) {
    await window.inPage(pressWithMod, 'G');
    await window.inPage(focus, '.commit-description');
    for (const character of 'Explain why the allowance changes here') {
      await window.send({ kind: 'type', character });
      await pause(80);
    }
  },
  async 'A streaming answer'(window) {
    await window.inPage(pressWithMod, 'L');
    await window.inPage(shown, '.composer textarea');
    await window.inPage(ask, 'What does this project do?');
    await window.inPage(textShown, lastWords);
  },
};

/** Each activity gets a window of its own, so that the first index is still being built throughout. */
export async function* whileIndexing(project: TestRepository): AsyncGenerator<Figure> {
  const model = await new ScriptedModel().start();
  model.will({ text: paragraph.repeat(60) + lastWords, msPerPiece: 15 });
  try {
    for (const [activity, perform] of Object.entries(activities)) {
      rmSync(project.path('.git/gitmanager/cache/graph.sqlite'), { force: true });
      yield* await DrivenWindow.on(project, model.env).use(async (window) => {
        const since = await window.inPage(shown, firstHistory, firstChanges, '.status-bar progress');
        await window.send({ kind: 'watchDelays' });
        await perform(window);
        const main = Number(await window.send({ kind: 'longestDelay' }));
        const page = await window.inPage(longestTask, since);
        return [
          {
            name: `${activity} while indexing, longest task in the page (0 if under 50)`,
            value: page,
            max: 50,
          },
          { name: `${activity} while indexing, longest pause of the main process`, value: main, max: 50 },
        ];
      });
    }
  } finally {
    await model.stop();
  }
}
