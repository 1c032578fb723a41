/** The start of a text, at most this long, never ending in half of a character. */
export function cutAt(text: string, length: number): string {
  return text.slice(0, (text.codePointAt(length - 1) ?? 0) > 0xffff ? length - 1 : length);
}

export function withoutLineEnd(line: string): string {
  return line.replace(/\r?\n$/, '');
}

/** The first `most` items, then an ellipsis if there are more. */
export function firstFew(items: readonly string[], most: number): string[] {
  return items.length > most ? [...items.slice(0, most), '…'] : [...items];
}

/**
 * Shortens a log by keeping both ends. A compiler prints its errors first, and a test runner prints its
 * failures last.
 */
export function shortenLog(log: string, length: number): string {
  if (log.length <= length) return log;
  return `${cutAt(log, length / 4)}\n[…]\n${log.slice(-Math.floor((length * 3) / 4)).toWellFormed()}`;
}
