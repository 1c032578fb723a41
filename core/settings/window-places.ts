// The window's tabs, and where the user was in each repository. Both are kept in the user's folder, so that
// looking at a repository writes nothing into it. Neither is essential: a file that cannot be used is ignored.
import { join } from 'node:path';
import { z } from 'zod';
import type { Repository } from '../git/repository';
import { homeFolder } from './home';
import { storedFile, unlessUnusable } from './stored-file';

const lenient = { version: 1, ignoreUnreadable: true, fsync: false };

function tabsFile() {
  const schema = z.object({ roots: z.array(z.string()) });
  return storedFile(join(homeFolder(), 'tabs.json'), { ...lenient, schema, initial: { roots: [] } });
}

export function readTabs(): string[] {
  return unlessUnusable(() => tabsFile().read().roots) ?? [];
}

export function saveTabs(roots: string[]): void {
  unlessUnusable(() => tabsFile().write({ roots }));
}

const placeSchema = z.object({
  /** The page's own record of its workspaces and views. */
  view: z.record(z.string(), z.unknown()).optional(),
  /** The plan that was running when the app was told to quit. */
  planAtQuit: z.string().optional(),
});
type SavedPlace = z.infer<typeof placeSchema>;

function placeFile({ id }: Repository) {
  return storedFile(join(homeFolder(), 'places', `${id}.json`), {
    ...lenient,
    schema: placeSchema,
    initial: {},
  });
}

export function readPlace(repository: Repository): SavedPlace {
  return unlessUnusable(() => placeFile(repository).read()) ?? {};
}

export function savePlace(repository: Repository, change: SavedPlace): void {
  unlessUnusable(() => placeFile(repository).update((place) => ({ ...place, ...change })));
}
