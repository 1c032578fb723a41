import { setTimeout as pause } from 'node:timers/promises';
import { type Benchmark, percentile } from '../benchmark';
import { ours } from '../graph/contenders';
import { DrivenWindow } from './driven-window';
import { generateRepository } from './generate';
import { firstHistory } from './launch';
import { paintedWhen, pressWithMod, shown } from './page';
import { timeCommand } from './time-command';

const searches = ['unit-73421', 'area-7/part-3/unit', 'describe99120', 'record512', 'push', 'zzqx'];
const msBetweenKeys = 120;
const limitMs = 50;

interface KeyTimes {
  files: number;
  symbols: number;
}

/** Runs in the page. Gives the time until a key's files are painted, and until its symbols are too. */
async function typeInPalette(key: string, isFirst: boolean): Promise<KeyTimes> {
  const field = document.querySelector<HTMLInputElement>('.picker input');
  if (isFirst) field?.select();
  const start = Date.now();
  document.execCommand('insertText', false, key);
  const files = paintedWhen(() => true);
  const symbols = paintedWhen(() => !document.querySelector('.picker [aria-busy="true"]'));
  return { files: (await files) - start, symbols: (await symbols) - start };
}

/** Types into the palette on 100,000 files. The baseline is the same keys among the commands alone. */
export const findingAnything: Benchmark = async function* (sandbox) {
  const project = await generateRepository(sandbox, 'wide');
  timeCommand(project, 'node', ours.script, 'index');
  const window = DrivenWindow.on(project);

  async function type(search: string) {
    const times = [];
    for (const [index, key] of [...search].entries()) {
      times.push(await window.inPage(typeInPalette, key, index === 0));
      await pause(msBetweenKeys);
    }
    return times;
  }

  try {
    await window.inPage(shown, firstHistory, '.view-line');
    await pause(5000);
    const opened = Date.now();
    await window.inPage(pressWithMod, 'K');
    await window.inPage(shown, '.picker input');
    const first = window.inPage(typeInPalette, '7', true);
    yield {
      name: 'First opening, to files',
      value: (await window.inPage(shown, '[data-value^=file]')) - opened,
    };
    await first;
    yield { name: 'First opening, to symbols', value: Date.now() - opened };
    await pause(3000);

    const all: KeyTimes[] = [];
    const commands: KeyTimes[] = [];
    for (const search of [...searches, ...searches]) {
      all.push(...(await type(search)));
      commands.push(...(await type(`>${search}`)).slice(1));
    }
    for (const part of ['files', 'symbols'] as const) {
      for (const rank of [50, 95]) {
        const of = (times: KeyTimes[]) =>
          percentile(
            times.map((time) => time[part]),
            rank,
          );
        yield {
          name: `A key to painted ${part}, ${rank}th percentile`,
          value: of(all),
          baseline: 'commands alone',
          baselineValue: of(commands),
          max: limitMs,
        };
      }
    }
  } finally {
    await window.close();
  }
};
