export function numberedLines(count: number, prefix = 'line'): string {
  return Array.from({ length: count }, (_, index) => `${prefix} ${index + 1}\n`).join('');
}

/** Twenty numbered lines, with these in place of some. */
export function twentyLines(changes: Record<number, string> = {}): string {
  return numberedLines(20).replace(/line (\d+)/g, (line, number) => changes[number] ?? line);
}

/** Numbered lines that are TypeScript too. */
export function numberedCode(count: number): string {
  return numberedLines(count).replace(/line (\d+)/g, 'const line$1 = $1;');
}
