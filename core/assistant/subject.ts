import type { LineRange } from '../schemas/citation';

/** Changes that can be explained. Commits are named by full id. Without `staged`, it is all uncommitted work. */
export type Changes =
  | { kind: 'commit'; id: string }
  | { kind: 'compare'; from: string | null; to: string }
  | { kind: 'working'; staged?: boolean };

/** Without `rev`, the working tree's. */
export interface FileSubject {
  kind: 'file';
  path: string;
  rev?: string;
  lines?: LineRange;
}

/** `path` is the file in view. What is selected in it is `lines` on the new side, and `oldLines` on the old. */
export type ChangesSubject = Changes & { path?: string; lines?: LineRange; oldLines?: LineRange };

/** What the user is looking at. */
export type Subject = ChangesSubject | FileSubject;

/** The arguments that make `get_diff` return these changes. */
export function diffArguments(changes: Changes): object {
  switch (changes.kind) {
    case 'commit':
      return { rev: changes.id };
    case 'compare':
      return changes.from ? { from: changes.from, to: changes.to } : { rev: changes.to };
    case 'working':
      return { staged: changes.staged };
  }
}

export function overlaps(one: LineRange | null | undefined, other: LineRange | null | undefined): boolean {
  return Boolean(one && other && one.startLine <= other.endLine && other.startLine <= one.endLine);
}

export function widened({ startLine, endLine }: LineRange, margin: number): LineRange {
  return { startLine: Math.max(1, startLine - margin), endLine: endLine + margin };
}
