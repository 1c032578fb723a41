import type { TransferProgress } from '../../schemas/network';

const progressLine =
  /^(?:remote: )?([A-Z][a-z]+(?: [a-z]+)+): +(\d+)% \(\d+\/\d+\)(?:, ([\d.]+ \w+ \| [\d.]+ \w+\/s))?/;
const bookkeepingLine = /^(?:remote: )?(?:Enumerating objects: \d|Total \d+ \(delta|Delta compression using)/;

const phasesByTitle: Record<string, TransferProgress['phase']> = {
  'Counting objects': 'counting',
  'Compressing objects': 'compressing',
  'Receiving objects': 'receiving',
  'Unpacking objects': 'receiving',
  'Writing objects': 'sending',
  'Resolving deltas': 'resolving',
  'Updating files': 'checkingOut',
  'Filtering content': 'checkingOut',
};

function parseProgress(line: string): TransferProgress[] {
  const [, title = '', percent, amount = null] = progressLine.exec(line) ?? [];
  const phase = phasesByTitle[title];
  return phase ? [{ phase, percent: Math.min(Number(percent), 100), amount }] : [];
}

/** Makes an `onProgress` that reports the latest whole counter in each piece of Git's output. */
export function progressReader(report: (progress: TransferProgress) => void): (text: string) => void {
  let unfinished = '';
  return (text) => {
    const lines = (unfinished + text).split(/[\r\n]/);
    unfinished = lines.pop() ?? '';
    const latest = lines.flatMap(parseProgress).at(-1);
    if (latest) report(latest);
  };
}

/** Removes the progress counters from what Git printed. */
export function withoutProgress(stderr: string): string {
  return stderr
    .split(/[\r\n]+/)
    .filter((line) => !progressLine.test(line) && !bookkeepingLine.test(line))
    .map((line) => line.trimEnd())
    .join('\n')
    .trim();
}
