import { overrideWorkTree, scratchIndex, withScratchFolder } from '../files/scratch';
import { joinRecords } from '../formats/records';
import type { Repository } from '../repository';
import { readGit, readText } from '../run';
import type { TreeEntry } from './diff-tree';
import { asStages, indexInfo } from './index-state';

/** One change to a tree. */
export interface TreeEdit {
  /** Entries to set, by path. `null` removes a path. */
  entries?: ReadonlyMap<string, TreeEntry | null>;
  /** Files below `root` to stage as `git add` would, filters and line ends included. */
  files?: { root: string; paths: readonly string[] };
}

/** Makes each edit in turn, starting from a commit or tree, and gives the tree after each. */
export function buildTrees(
  repository: Repository,
  base: string | null,
  edits: readonly TreeEdit[],
  signal?: AbortSignal,
): Promise<string[]> {
  return withScratchFolder(async (scratch) => {
    const options = { ...scratchIndex(scratch), signal };
    await readGit(repository, ['read-tree', base ?? repository.emptyTree], options);
    const trees: string[] = [];
    for (const { entries, files } of edits) {
      if (entries?.size) {
        const input = indexInfo(repository, new Map([...entries].map(([path, to]) => [path, asStages(to)])));
        await readGit(repository, ['update-index', '-z', '--index-info'], { ...options, input });
      }
      if (files?.paths.length) {
        const { folder, env } = overrideWorkTree(repository, files.root);
        await readGit(folder, ['update-index', '--add', '--replace', '-z', '--stdin'], {
          ...options,
          env: { ...options.env, ...env },
          config: { ...options.config, 'core.safecrlf': 'false' },
          input: joinRecords(files.paths),
        });
      }
      trees.push(await readText(repository, ['write-tree'], options));
    }
    return trees;
  });
}
