import { z } from 'zod';
import type { ChangeKind, Status, StatusFile } from './git';

export const changeGroups = ['conflicted', 'staged', 'unstaged'] as const;
export type ChangeGroup = (typeof changeGroups)[number];

/** How a file shows in a group, or `null` if it is not in it. A file can be both staged and unstaged. */
export function changeIn(group: ChangeGroup, { staged, unstaged }: StatusFile): ChangeKind | null {
  if (group === 'staged') return staged;
  return (unstaged === 'conflicted') === (group === 'conflicted') ? unstaged : null;
}

/** Tests a path against what was typed in the filter: every word, in any order and any case. */
export function pathFilter(filter: string): (path: string) => boolean {
  const words = filter.toLowerCase().normalize().split(/\s+/).filter(Boolean);
  return (path) => words.every((word) => path.toLowerCase().normalize().includes(word));
}

export const filesPerPage = 5000;

/** A status whose `files` may be only the first of each group. */
export interface ChangeList extends Status {
  /** How many files each group has, listed or not; and how many have changed at all. */
  totals: Record<ChangeGroup | 'files', number>;
}

/** Files in one group, whether or not the window has listed them. With neither field, all of them. */
export const filePickSchema = z.object({
  /** Files, and folders with a closing slash. */
  paths: z.array(z.string().min(1)).optional(),
  filter: z.string().optional(),
});
export type FilePick = z.infer<typeof filePickSchema>;
