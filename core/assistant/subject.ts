import type { LineRange } from '../schemas/citation';

/**
 * A set of changes that the assistant can explain. Commits are given by full id. Without `staged`, `working`
 * means all uncommitted work.
 */
export type ChangeSelection =
  | { kind: 'commit'; id: string }
  | { kind: 'compare'; from: string | null; to: string }
  | { kind: 'working'; staged?: boolean };

/** A file or some of its lines. Without `rev`, it is the file in the working tree. */
export interface FileSubject {
  kind: 'file';
  path: string;
  rev?: string;
  lines?: LineRange;
}

/**
 * Changes on screen. `path` is the file in view, and the selection in it is `lines` on the new side and
 * `oldLines` on the old side.
 */
export type ChangesSubject = ChangeSelection & { path?: string; lines?: LineRange; oldLines?: LineRange };

/** What the user is looking at when they ask a question. */
export type Subject = ChangesSubject | FileSubject;

/** Returns the arguments that make `get_diff` return these changes. */
export function diffArguments(changes: ChangeSelection): object {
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
