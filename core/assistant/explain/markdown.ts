/** A paragraph of Markdown. Falsy values are left out of the answer. */
export type Paragraph = string | false | null | undefined;

function visible(text: string): string {
  return text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, (control) => (control === '\t' ? ' ' : '\uFFFD'));
}

/** Escapes one line of a repository's text, so that it is not parsed as Markdown. */
export function escapeMarkdown(text: string): string {
  return visible(text.trim())
    .replace(/[\\`*[\]<>&~|]|\b_+|_+\b|^[#+=-]/g, (signs) => signs.replace(/./g, '\\$&'))
    .replace(/^(\d+)([.)])/, '$1\\$2');
}

function longestBackticks(text: string): number {
  return Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length));
}

export function inlineCode(text: string): string {
  const longestRun = longestBackticks(text);
  const fence = '`'.repeat(longestRun + 1);
  const padding = longestRun > 0 ? ' ' : '';
  return fence + padding + visible(text) + padding + fence;
}

/** Formats rows as a diff block. Each row starts with its sign, so none can close the fence. */
export function diffBlock(rows: readonly string[]): string[] {
  return ['```diff', ...rows.map(visible), '```'];
}

/** Formats lines of a file as a block, less their shared indentation, in a fence that none of them can close. */
export function codeBlock(text: string, path: string): string {
  const fence = '`'.repeat(Math.max(3, longestBackticks(text) + 1));
  const lines = text.split('\n').map((line) => visible(line.replaceAll('\t', '  ')));
  const indent = Math.min(...lines.map((line) => line.search(/\S/)).filter((at) => at >= 0));
  const language = /\.(\w+)$/.exec(path)?.[1] ?? '';
  return [fence + language, ...lines.map((line) => line.slice(indent)), fence].join('\n');
}

export function lineCounts(added: number, removed: number): string {
  return [added > 0 && `+${added}`, removed > 0 && `−${removed}`].filter(Boolean).join('\u00A0');
}

/** Lists the first few names as code, and counts the rest. */
export function codeList(names: readonly string[], most: number): string {
  const shown = names.slice(0, most).map(inlineCode);
  return [...shown, ...(names.length > most ? [`… +${names.length - most}`] : [])].join(', ');
}

/** Counts the lines of some paragraphs, with the blank line that follows each. */
export function heightOf(paragraphs: readonly Paragraph[]): number {
  return paragraphs.reduce((lines, text) => lines + (text ? text.split('\n').length + 1 : 0), 0);
}
