function visible(text: string): string {
  return text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, (control) => (control === '\t' ? ' ' : '\uFFFD'));
}

/** Escapes one line of a repository's text, so that it is not parsed as Markdown. */
export function escapeMarkdown(text: string): string {
  return visible(text.trim())
    .replace(/[\\`*[\]<>&~|]|\b_|_\b|^[#+=-]/g, '\\$&')
    .replace(/^(\d+)([.)])/, '$1\\$2');
}

export function inlineCode(text: string): string {
  const longestRun = Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length));
  const fence = '`'.repeat(longestRun + 1);
  const padding = longestRun > 0 ? ' ' : '';
  return fence + padding + visible(text) + padding + fence;
}

/** Formats rows as a diff block. Each row starts with its sign, so none can close the fence. */
export function diffBlock(rows: readonly string[]): string[] {
  return ['```diff', ...rows.map(visible), '```'];
}

export function lineCounts(added: number, removed: number): string {
  return [added > 0 && `+${added}`, removed > 0 && `−${removed}`].filter(Boolean).join('\u00A0');
}
