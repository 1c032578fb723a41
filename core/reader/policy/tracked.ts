import { join } from 'node:path';
import { listIndex } from '../../git/commands/entries';
import { listTrackedFiles } from '../../git/commands/working-files';
import { cacheUntilChanged } from '../../git/files/cache-until-changed';
import type { Repository } from '../../git/repository';
import { nameCheck } from './withheld-by-name';

const mostPathsNamed = 100;

/** The tracked paths, and the index entries of those that are withheld. They are cached until the index changes. */
export const readTracked = cacheUntilChanged(
  async ([repository, deny]: [Repository, readonly string[]], watch) => {
    watch(join(repository.gitDir, 'index'));
    const all = await listTrackedFiles(repository, {});
    const byName = nameCheck(repository, deny);
    const paths = all.filter(byName);
    const entries =
      paths.length > 0 ? await listIndex(repository, paths.length > mostPathsNamed ? {} : { paths }) : [];
    return {
      paths: new Set(all),
      withheldPaths: new Set(paths),
      withheld: entries.filter(({ path }) => byName(path)),
    };
  },
);
