import { readObjectSizes } from '../../git/commands/cat-file';
import { diffTrees, entryId } from '../../git/commands/diff-tree';
import { streamIndex, streamTree } from '../../git/commands/entries';
import type { Entry } from '../../git/reads';
import type { Repository } from '../../git/repository';
import { type FileBytes, readSizedBlobs } from '../../reader/file-bytes';
import { msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import { fileTypeOf, isManifest } from '../parse/file-type';
import type { GraphSource } from '../query';
import { isAttributesFile } from './attributes';
import { FileList, FileListBuilder, type HashChange } from './file-list';

export const maxSourceBytes = 1024 * 1024;
/** The hash that is listed for a working file that could not be opened. */
export const unreadableHash = 'unreadable';
/** The prefix of Git's modes for regular and executable files. */
const fileModes = '100';

/** The source files and manifests of one source tree, and a way to read their bytes. */
export interface Listing {
  files: FileList;
  /** For a commit or Git's index, the files that are not source code, whether or not they are in `files`. */
  others?: FileList;
  /** For the working tree, the files that have another hard link. */
  linked?: ReadonlySet<string>;
  /** For the working tree, the scanner's version when it was listed. */
  version?: number;
  /** The commit that was listed, if the source tree is a commit. */
  commit?: string;
  /** Reads files. One that has changed since it was listed is reported as `missing`. */
  read(paths: readonly string[]): Promise<FileBytes[]>;
}

export const isIndexed = (path: string) =>
  fileTypeOf(path) !== undefined || isManifest(path) || isAttributesFile(path);

/** A query over the whole graph takes about 13 KB of memory for each source file. */
const maxSourceFiles = 250_000;

export function requireIndexable(files: number): void {
  if (files <= maxSourceFiles) return;
  throw new Refusal(
    'too_large',
    msg`This repository has ${files} source files, and the code graph takes at most ${maxSourceFiles}.`,
    msg`Everything else works, search_code included. Ignore generated folders to bring the number down.`,
  );
}

type PathTest = (path: string) => boolean;
type GitSource = Exclude<GraphSource, 'working'>;

async function listAll(repository: Repository, source: GitSource, signal: AbortSignal, isListed: PathTest) {
  const stream: AsyncIterable<(Entry & { stage?: number })[]> =
    source === 'index' ? streamIndex(repository, signal) : streamTree(repository, source.commit, signal);
  const [files, others] = [new FileListBuilder(), new FileListBuilder()];
  for await (const entries of stream) {
    // For a conflicted file, our side (stage 2) is listed.
    for (const { path, type, id, stage = 0 } of entries) {
      if (type !== 'file' || (stage !== 0 && stage !== 2)) continue;
      if (isListed(path)) files.add([path, id]);
      if (!fileTypeOf(path)) others.add([path, id]);
    }
  }
  return { files: files.finish(), others: others.finish() };
}

/**
 * Lists a commit by diffing it against a commit that is already listed, so that Git reads only the trees that
 * differ.
 */
async function listByDiff(
  repository: Repository,
  known: Listing,
  commit: string,
  signal: AbortSignal,
  isListed: PathTest,
) {
  const changes = (await diffTrees(repository, known.commit ?? null, commit, { signal })).map(
    ({ path, to }): HashChange => [path, to?.startsWith(fileModes) ? entryId(to) : undefined],
  );
  return {
    files: known.files.with(changes.filter(([path]) => isListed(path))),
    others: (known.others ?? new FileList()).with(changes.filter(([path]) => !fileTypeOf(path))),
  };
}

/** Lists files of a commit or of Git's index: by default, its source files and manifests. */
export async function listFromGit(
  repository: Repository,
  source: GitSource,
  earlier: readonly Listing[],
  signal: AbortSignal,
  isListed: PathTest = isIndexed,
): Promise<Listing> {
  const known = repository.withoutGit ? undefined : earlier.find(({ commit }) => commit);
  const whole = () => listAll(repository, source, signal, isListed);
  const same = earlier.find(({ commit }) => source !== 'index' && commit === source.commit);
  // The earlier commit may have been pruned since.
  const { files, others = new FileList() } =
    same ??
    (await (known && source !== 'index'
      ? listByDiff(repository, known, source.commit, signal, isListed).catch(whole)
      : whole()));
  requireIndexable(files.size);
  return {
    files,
    others,
    ...(source === 'index' ? {} : source),
    async read(paths) {
      const ids = paths.map((path) => files.hashOf(path) ?? '');
      const sizes = await readObjectSizes(repository, ids, signal);
      return ids.map(await readSizedBlobs(repository, ids, sizes, { maxBytes: maxSourceBytes, signal }));
    },
  };
}
