import { chooseMainlines } from '../git/branches/states';
import type { RepositoryState } from '../journal/repository-state';

export interface Trunk {
  ref: string;
  tip: string;
}

/** Lists the branches, local and remote, that work is merged into. */
export function listTrunks({ refs, symbolic }: RepositoryState): Trunk[] {
  const branches = [
    ...[...refs].map(([ref, tip]) => ({ ref, tip, target: '' })),
    ...[...symbolic].map(([ref, target]) => ({ ref, tip: '', target })),
  ];
  return chooseMainlines(new Map(branches.map((branch) => [branch.ref, branch])));
}
