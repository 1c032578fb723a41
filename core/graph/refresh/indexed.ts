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

/** Lists the repositories that have an index, each with its HEAD at the last update. */
export function listIndexed(): IndexedRepository[] {
  return indexedFile().read().repositories;
}

/** Brings a repository's index up to date, and lists the repository for scheduled refresh if it has source files. */
export async function updateIndex(
  repository: Repository,
  options: Parameters<typeof indexRepository>[1] = {},
) {
  const { root } = repository;
  // HEAD is read first, so that a commit made during indexing still triggers the next refresh.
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
