import { createHash, hash } from 'node:crypto';

export interface PatchLine {
  kind: 'context' | 'removed' | 'added';
  /** With its line end, unless it is a file's last line and has none. */
  bytes: Buffer;
}

export interface Hunk {
  /** The first line on each side. A side with no lines gives the line before the change, as Git does. */
  oldStart: number;
  oldLines: number;
  newStart: number;
  newLines: number;
  /** What Git took for the enclosing function. */
  heading: string;
  lines: PatchLine[];
}

/** The diff of one file. */
export interface Patch {
  /** Changes whenever the bytes of either side do. The same for any amount of context. */
  version: string;
  binary: boolean;
  hunks: Hunk[];
}

export const lineKinds: Record<string, PatchLine['kind']> = { ' ': 'context', '-': 'removed', '+': 'added' };
const hunkHeader = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@ ?([^\r\n]*)/;

/** Splits bytes after each line feed. */
export function splitLines(bytes: Buffer): Buffer[] {
  const lines: Buffer[] = [];
  for (let start = 0; start < bytes.length; ) {
    const end = bytes.indexOf(0x0a, start) + 1 || bytes.length;
    lines.push(bytes.subarray(start, end));
    start = end;
  }
  return lines;
}

export function parseHunkHeader(text: string): Hunk | undefined {
  const [, oldStart, oldLines = 1, newStart, newLines = 1, heading = ''] = hunkHeader.exec(text) ?? [];
  if (oldStart === undefined) return undefined;
  return {
    oldStart: Number(oldStart),
    oldLines: Number(oldLines),
    newStart: Number(newStart),
    newLines: Number(newLines),
    heading,
    lines: [],
  };
}

const escapeLetters = new Map([...'\x07\b\t\n\v\f\r"\\'].map((raw, index) => [raw, 'abtnvfr"\\'[index]]));

function quotePath(path: string): string {
  const escaped = path.replace(
    /[^ -~\P{ASCII}]|["\\]/gu,
    (raw) => `\\${escapeLetters.get(raw) ?? raw.charCodeAt(0).toString(8).padStart(3, '0')}`,
  );
  return escaped === path ? path : `"${escaped}"`;
}

/** How the `diff --git` line of a path's patch ends. */
function headerEnd(path: string): string {
  return ` ${quotePath(`b/${path}`)}\n`;
}

/** The line that begins a file's patch. */
export function patchHeader(oldPath: string, path: string): string {
  return `diff --git ${quotePath(`a/${oldPath}`)}${headerEnd(path)}`;
}

/**
 * Parses one file's `--patch --full-index` output as bytes, so that any encoding survives. With `path`, other
 * files in the output are passed over.
 */
export function parsePatch(output: Buffer, path?: string): Patch {
  const version = createHash('sha256');
  const hunks: Hunk[] = [];
  let binary = false;
  let hunk: Hunk | undefined;
  let isWanted = true;
  for (const line of splitLines(output)) {
    const sign = String.fromCharCode(line[0] ?? 0);
    const kind = lineKinds[sign];
    const previous = hunk?.lines.at(-1);
    if (kind) {
      hunk?.lines.push({ kind, bytes: line.subarray(1) });
    } else if (previous && sign === '\\') {
      previous.bytes = previous.bytes.subarray(0, -1);
    } else {
      const text = line.toString();
      if (path !== undefined && text.startsWith('diff --git ')) isWanted = text.endsWith(headerEnd(path));
      hunk = isWanted ? parseHunkHeader(text) : undefined;
      if (!isWanted) continue;
      if (hunk) hunks.push(hunk);
      if (text.startsWith('index ')) version.update(text);
      if (text.startsWith('Binary files ')) binary = true;
    }
  }
  return { version: version.digest('hex').slice(0, 16), binary, hunks };
}

/** Applies hunks to a patch's old side. For a working file, the result is what Git would store. */
export function applyHunks(old: Buffer, hunks: readonly Hunk[]): Buffer {
  const source = splitLines(old);
  const pieces: Buffer[][] = [];
  let passed = 0;
  for (const { oldStart, oldLines, lines } of hunks) {
    const start = oldLines === 0 ? oldStart : oldStart - 1;
    pieces.push(
      source.slice(passed, start),
      lines.flatMap(({ kind, bytes }) => (kind === 'removed' ? [] : [bytes])),
    );
    passed = start + oldLines;
  }
  return Buffer.concat([...pieces, source.slice(passed)].flat());
}

/** An id for a hunk at the default amount of context. It stays the same until the file changes. */
export function hunkId(path: string, patch: Patch, hunk: Hunk): string {
  const identity = [path, patch.version, hunk.oldStart, hunk.newStart].join('\0');
  return hash('sha256', identity).slice(0, 12);
}
