import { setTimeout as pause } from 'node:timers/promises';
import type { TestRepository } from '../../../testing/sandbox';
import { type Figure, median } from '../benchmark';
import { windowOnIndexed } from '../speed/browsing';
import { timeCommand } from '../speed/time-command';
import { baselineOf, prepareSamples } from './samples';

const rounds = 3;

interface Step {
  /** A shortcut such as `Mod+Shift+A`, or a key. */
  press?: string;
  /** Text that replaces what the focused field holds. */
  type?: string;
  mayChangeNothing?: boolean;
}

/** Runs in the page. Gives the time until the page last changed, once it has been still and has nothing loading. */
async function timeUntilStill({ press, type, mayChangeNothing }: Step): Promise<number> {
  const stillMs = 700;
  const start = performance.now();
  let changed = start;
  const observer = new MutationObserver(() => {
    changed = performance.now();
  });
  // A workspace that was open before is only shown again. Other attributes change as a cursor blinks.
  const attributeFilter = ['inert', 'hidden', 'aria-busy'];
  observer.observe(document.body, { childList: true, subtree: true, characterData: true, attributeFilter });
  if (type !== undefined) {
    document.execCommand('selectAll');
    document.execCommand(type ? 'insertText' : 'delete', false, type);
  }
  if (press) {
    const key = press.split('+').at(-1) ?? '';
    const code = key.length > 1 ? key : /\d/.test(key) ? `Digit${key}` : `Key${key}`;
    const mod = navigator.platform.startsWith('Mac') ? 'metaKey' : 'ctrlKey';
    const init = {
      key,
      code,
      [mod]: press.includes('Mod+'),
      shiftKey: press.includes('Shift+'),
      bubbles: true,
    };
    document.activeElement?.dispatchEvent(new KeyboardEvent('keydown', init));
  }
  const isLoading = () =>
    document.querySelector(':is(.loading, [aria-busy="true"]):not([inert] *)')?.checkVisibility();
  while (performance.now() - changed < stillMs || isLoading()) {
    if (performance.now() - start > 60_000) throw new Error(`Still changing after ${press ?? type}`);
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  observer.disconnect();
  if (changed === start && !mayChangeNothing) throw new Error(`Nothing changed after ${press ?? type}`);
  return changed - start;
}

/** Walks through the workspaces by keyboard, several times. A step with no name only leads to the next. */
export async function* usingWindow(project: TestRepository): AsyncGenerator<Figure> {
  const { path, symbol } = prepareSamples(project);
  project.write({ [path]: `${project.read(path)}\n` });
  const steps: (Step & { name?: string; plain?: string[] })[] = [
    { name: 'opening Changes', press: 'Mod+1', plain: ['git', 'diff'] },
    { name: 'staging', press: 'Mod+Shift+A', plain: ['git', 'add', '--dry-run', '--all'] },
    { name: 'unstaging', press: 'Mod+Shift+U' },
    { name: 'opening Review', press: 'Mod+3' },
    { name: 'opening Explore', press: 'Mod+4', plain: ['git', 'ls-files'] },
    { name: 'opening the palette', press: 'Mod+K', plain: ['git', 'ls-files'] },
    { name: 'finding a symbol', type: symbol.name },
    { type: path },
    { name: 'opening a file', press: 'Enter', plain: ['git', 'show', `HEAD:${path}`] },
    { name: 'opening History', press: 'Mod+2', plain: ['git', 'log', '-200'] },
    { press: 'Mod+Shift+F', mayChangeNothing: true },
    { name: 'searching History', type: 'deadlock', plain: ['git', 'log', '--all', '-i', '--grep=deadlock'] },
    { type: '' },
    { name: 'opening Activity', press: 'Mod+Shift+L', plain: ['git', 'reflog'] },
  ];
  const times = steps.map(() => ({ ours: [] as number[], plain: [] as number[] }));
  await (await windowOnIndexed(project)).use(async (window) => {
    for (let round = 0; round < rounds; round++) {
      for (const [index, step] of steps.entries()) {
        times[index]?.ours.push(await window.inPage(timeUntilStill, step));
        times[index]?.plain.push(timeCommand(project, ...baselineOf(step).command));
      }
      await pause(1000);
    }
  });
  for (const [index, step] of steps.entries()) {
    const { ours = [], plain = [] } = times[index] ?? {};
    if (!step.name) continue;
    const [value, baselineValue] = [median(ours), median(plain)];
    yield { name: `Window: ${step.name}`, value, baseline: baselineOf(step).label, baselineValue };
  }
}
