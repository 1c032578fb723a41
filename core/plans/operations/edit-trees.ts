import { buildTrees } from '../../git/commands/build-trees';
import type { TreeEntry } from '../../git/commands/diff-tree';
import { storeObjects } from '../../git/commands/hash-object';
import { ScratchCommits } from '../../git/merging/scratch-commits';
import type { RepositoryContext } from '../../journal/repository-state';
import type { EditedFile } from '../../schemas/edit';

/** One file of an edit, with its bytes before (`original`) and after. `null` means that there is no file. */
export interface LoadedFile extends EditedFile {
  original: Buffer | null;
  bytes: Buffer | null;
  mode: number;
}

interface SideFile {
  path: string;
  bytes: Buffer;
  mode: number;
}

export function sidesOf(files: readonly LoadedFile[]): Record<'before' | 'after', SideFile[]> {
  return {
    before: files.flatMap(({ before, original, mode }) =>
      before && original ? { path: before.path, bytes: original, mode } : [],
    ),
    after: files.flatMap(({ path, bytes, mode }) => (bytes ? { path, bytes, mode } : [])),
  };
}

/** Stores the files as blobs with no filter or conversion, so that the diff shows their real bytes. */
async function rawEntries({ repository, signal }: RepositoryContext, files: readonly SideFile[]) {
  const ids = await storeObjects(
    repository,
    'blob',
    files.map(({ bytes }) => bytes),
    signal,
  );
  return files.map(({ path, mode }, index): [string, TreeEntry | null] => [
    path,
    `${mode & 0o100 ? '100755' : '100644'} ${ids[index]}`,
  ]);
}

/** Makes two scratch commits that hold only the edit's files, before and after, for the Diff pane. */
export async function diffOfEdit(context: RepositoryContext, files: readonly LoadedFile[]) {
  const { repository, signal } = context;
  const { before, after } = sidesOf(files);
  const entries = await rawEntries(context, [...before, ...after]);
  const edits = [
    { entries: new Map(entries.slice(0, before.length)) },
    {
      entries: new Map([...before.map(({ path }) => [path, null] as const), ...entries.slice(before.length)]),
    },
  ];
  const scratchCommits = new ScratchCommits(repository);
  const trees = await buildTrees(repository, null, edits, signal);
  const [from = '', to = ''] = trees.map((tree) => scratchCommits.add({ tree, parents: [] }));
  await scratchCommits.write(signal);
  return { from, to };
}
