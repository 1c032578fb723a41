import type { EditProgress } from '../../../core/schemas/edit';
import { printProgress } from '../terminal';

const overlap = 200;

/** Gives the text that a log has gained. A long log is cut in the middle, so this looks for the last text printed. */
export function addedTo(printed: string, log: string): string {
  if (log.startsWith(printed)) return log.slice(printed.length);
  const tail = printed.slice(-overlap);
  const at = log.lastIndexOf(tail);
  return at === -1 ? `\n[…]\n${log.slice(log.length / 2)}` : log.slice(at + tail.length);
}

/** Prints each check's output to standard error as it comes, and how it ended. */
export function createCheckPrinter(): (progress: EditProgress) => void {
  const shown = new Map<string, { state: string; log: string }>();
  let [current, isAtLineStart] = [0, true];
  const write = (text: string) => {
    printProgress(text);
    if (text) isAtLineStart = text.endsWith('\n');
  };
  const writeLine = (line: string) => write(`${isAtLineStart ? '' : '\n'}${line}\n`);

  return ({ stage, batch, batchCount, checks }) => {
    if (stage === 'applying') return;
    if (batch !== current && batchCount > 1) writeLine(`Batch ${batch} of ${batchCount}`);
    current = batch;
    for (const [index, { command, state, log }] of checks.entries()) {
      if (state === 'waiting' || state === 'skipped') continue;
      const before = shown.get(`${batch} ${index}`);
      shown.set(`${batch} ${index}`, { state, log });
      if (!before) writeLine(`$ ${command}`);
      write(addedTo(before?.log ?? '', log));
      if (state === before?.state || state === 'running') continue;
      writeLine(state === 'comparing' ? '· failed; running it without the edit, to compare' : `· ${state}`);
    }
  };
}
