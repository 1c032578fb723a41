import { z } from 'zod';
import { remembered } from '../app/remembered';
import { createVisitStore } from '../app/window-state';

export const showsAllBranches = remembered('history.allBranches', z.boolean(), true);

interface Scope {
  /** One branch, tag or commit, in place of all branches or the current one. */
  rev: string | null;
  /** One file or folder. */
  path: string | null;
  search: string;
}

export const wholeHistory: Scope = { rev: null, path: null, search: '' };

/** What History is narrowed to. */
export const useScope = createVisitStore<Scope>(() => wholeHistory);
