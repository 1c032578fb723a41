import { z } from 'zod';
import type { SearchedSymbol } from '../../core/api/history';
import { createPreference } from '../app/preferences';
import { createTabStore } from '../app/window-state';

export const showsAllBranches = createPreference('history.allBranches', z.boolean(), true);

interface Scope {
  /** One branch, tag or commit, in place of all branches or the current one. */
  rev: string | null;
  /** One file or folder. */
  path: string | null;
  /** One function or type in that file. */
  symbol: SearchedSymbol | null;
  search: string;
}

export const wholeHistory: Scope = { rev: null, path: null, symbol: null, search: '' };

/** What History is narrowed to. */
export const useScope = createTabStore<Scope>(() => wholeHistory);
