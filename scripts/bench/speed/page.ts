// These run in the window's page. Each is sent there as text, and so can call no other function but `paintedWhen`.

/** The time at which the first frame that meets the condition has been drawn. */
export function paintedWhen(isShown: () => unknown): Promise<number> {
  const deadline = Date.now() + 600_000;
  return new Promise((resolve, reject) => {
    // An observer is told after every callback of the frame has run, just before it is painted.
    const observer = new ResizeObserver(() => {
      observer.disconnect();
      if (isShown()) setTimeout(() => resolve(Date.now()));
      else if (Date.now() > deadline) reject(new Error(`Never shown: ${isShown}`));
      else requestAnimationFrame(look);
    });
    const look = () => observer.observe(document.documentElement);
    requestAnimationFrame(look);
  });
}

export function shown(...selectors: string[]): Promise<number> {
  return paintedWhen(() => selectors.every((selector) => document.querySelector(selector)));
}

export function listedInChanges(name: string, isListed: boolean): Promise<number> {
  return paintedWhen(() => document.querySelector('.changes-files')?.textContent.includes(name) === isListed);
}

/** Presses Down in History. Gives the time until every file in view has its lines drawn, and the commit. */
export async function nextDiff(): Promise<{ ms: number; commit: string }> {
  const subject = () => document.querySelector<HTMLElement>('.diff-list')?.dataset.subject;
  const [before, start] = [subject(), Date.now()];
  const press = new KeyboardEvent('keydown', { key: 'ArrowDown', bubbles: true });
  document.querySelector('.commits')?.dispatchEvent(press);
  const end = await paintedWhen(() => {
    const cards = [...document.querySelectorAll('.file-card')];
    const inView = cards.filter((card) => card.getBoundingClientRect().top < innerHeight - 80);
    const isDrawn = (card: Element) =>
      card.ariaBusy === 'false' && (!card.querySelector('.diff-lines') || card.querySelector('.view-line'));
    return subject() !== before && document.querySelector('.file-list > *') && inView.every(isDrawn);
  });
  return { ms: end - start, commit: /[0-9a-f]{40,}/.exec(subject() ?? '')?.[0] ?? '' };
}

/** Scrolls a list by some rows at each frame. */
export async function scrollList(selector: string, frames: number, rowsPerFrame: number): Promise<void> {
  for (let frame = 0; frame < frames; frame++) {
    document.querySelector(selector)?.scrollBy(0, rowsPerFrame * 24);
    await paintedWhen(() => true);
  }
}

/** Drags History to its end in that many stops, and waits at each until the rows have their text. */
export async function scrollThroughHistory(commits: number, stops: number): Promise<void> {
  await paintedWhen(() => Number(document.querySelector('.commits .row')?.ariaSetSize) >= commits);
  const list = document.querySelector('.commits');
  for (let stop = 1; list && stop <= stops; stop++) {
    list.scrollTop = (list.scrollHeight * stop) / stops;
    await paintedWhen(() => true);
    await paintedWhen(() => list.querySelector('.row:last-child .subject'));
  }
}

/** Presses a command's shortcut, such as `2` for Ctrl+2. */
export function pressWithMod(key: string): void {
  const code = /\d/.test(key) ? `Digit${key}` : `Key${key}`;
  const mod = navigator.platform.startsWith('Mac') ? { metaKey: true } : { ctrlKey: true };
  document.body.dispatchEvent(new KeyboardEvent('keydown', { key, code, ...mod, bubbles: true }));
}

export function focus(selector: string): void {
  document.querySelector<HTMLElement>(selector)?.focus();
}

export function click(selector: string): void {
  document.querySelector<HTMLElement>(selector)?.click();
}

export function pressIn(selector: string, key: KeyboardEventInit): void {
  document.querySelector(selector)?.dispatchEvent(new KeyboardEvent('keydown', { ...key, bubbles: true }));
}

export function ask(question: string): void {
  const field = document.querySelector<HTMLElement>('.composer textarea');
  field?.focus();
  document.execCommand('insertText', false, question);
  field?.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', bubbles: true }));
}

export function textShown(text: string): Promise<number> {
  return paintedWhen(() => document.body.textContent.includes(text));
}

/** The longest task since a time. The browser reports none under 50 ms, which gives 0. */
export function longestTask(since: number): number {
  const observer = new PerformanceObserver(() => {});
  observer.observe({ type: 'longtask', buffered: true });
  const kept = observer.takeRecords();
  observer.disconnect();
  if (kept.length >= 200) throw new Error('The browser keeps only 200 long tasks. Measure on idle cores.');
  const tasks = kept.filter(({ startTime }) => performance.timeOrigin + startTime >= since);
  return Math.max(0, ...tasks.map(({ duration }) => duration));
}
