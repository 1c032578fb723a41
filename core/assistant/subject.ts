/** Changes that can be explained. Commits are named by full id. */
export type Changes =
  | { kind: 'commit'; id: string }
  | { kind: 'compare'; from: string | null; to: string }
  | { kind: 'working'; staged: boolean };

/** What the user is looking at. Among changes, `path` is the file in view. */
export type Subject = (Changes & { path?: string }) | { kind: 'file'; path: string; rev?: string };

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
