const progressLine =
  /^(?:remote: )?([A-Z][a-z]+(?: [a-z]+)+): +(\d+)% \(\d+\/\d+\)(?:, ([\d.]+ \w+ \| [\d.]+ \w+\/s))?/;
const bookkeepingLine = /^(?:remote: )?(?:Enumerating objects: \d|Total \d+ \(delta|Delta compression using)/;

/** What Git printed, less its counters. */
export function withoutProgress(stderr: string): string {
  return stderr
    .split(/[\r\n]+/)
    .filter((line) => !progressLine.test(line) && !bookkeepingLine.test(line))
    .map((line) => line.trimEnd())
    .join('\n')
    .trim();
}
