import { join } from 'node:path';
import { z } from 'zod';
import { findCommit } from '../../git/commands/rev-parse';
import type { Repository } from '../../git/repository';
import { homeFolder } from '../../settings/home';
import { storedFile } from '../../settings/stored-file';
import { indexRepository } from '../client';

const indexedSchema = z.object({ root: z.string(), head: z.string().nullable() });
export type IndexedRepository = z.infer<typeof indexedSchema>;

const format = {
  version: 1,
  schema: z.object({ repositories: z.array(indexedSchema) }),
  initial: { repositories: [] },
};

function indexedFile() {
  return storedFile(join(homeFolder(), 'indexed.json'), format);
}

/** The repositories that have an index, each with the commit that it was on when that was last brought up to date. */
export function listIndexed(): IndexedRepository[] {
  return indexedFile().read().repositories;
}

/** Brings a repository's index up to date, and lists the repository for scheduled refresh if it has source files. */
export async function updateIndex(
  repository: Repository,
  options: Parameters<typeof indexRepository>[1] = {},
) {
  const { root } = repository;
  // Read first, so that a commit made meanwhile still counts as a move.
  const head = await findCommit(repository, 'HEAD', options.signal);
  const counts = await indexRepository(repository, options);
  const listed = listIndexed().find((known) => known.root === root);
  if (listed ? listed.head !== head : counts.files > 0) {
    indexedFile().update(({ repositories }) => ({
      repositories: [...repositories.filter((known) => known.root !== root), { root, head }],
    }));
  }
  return counts;
}
