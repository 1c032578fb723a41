import { readFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { readAttributes } from '../git/commands/check-attr';
import type { Repository } from '../git/repository';
import { foldersOf } from '../schemas/paths';
import type { Encoding } from '../schemas/reading';
import { isPlainUtf8, loadEncoding } from './decode';
import { type FileBytes, type FileSource, readFileBytes } from './file-bytes';

const attributesFile = '.gitattributes';
const largestAttributesFile = 10 * 1024 * 1024;

/** The encodings that are declared for one path: of the working file, and of its blobs. */
type Declared = Record<'onDisk' | 'inGit', Encoding | undefined>;

/**
 * The encodings that Git's attributes declare for these paths. `working-tree-encoding` is that of the file on disk,
 * which Git stores as UTF-8. `encoding`, which gitk and git-gui read too, has nothing converted, and so holds for both.
 */
export async function readEncodingAttributes(
  repository: Repository,
  paths: readonly string[],
  signal?: AbortSignal,
) {
  const declared = new Map<string, Declared>();
  const found = await readAttributes(repository, ['working-tree-encoding', 'encoding'], paths, { signal });
  for (const [path, attributes] of found) {
    const inGit = await loadEncoding(attributes.encoding);
    declared.set(path, { inGit, onDisk: (await loadEncoding(attributes['working-tree-encoding'])) ?? inGit });
  }
  return declared;
}

/** The declared encodings of these working files, by path. */
export async function readDeclaredEncodings(
  repository: Repository,
  paths: readonly string[],
  signal?: AbortSignal,
): Promise<Map<string, Encoding>> {
  const declared = await readEncodingAttributes(repository, paths, signal);
  return new Map([...declared].flatMap(([path, { onDisk }]) => (onDisk ? [[path, onDisk] as const] : [])));
}

/** The declared encoding of a file as Git stores it, and so of its diffs. */
export async function readStoredEncoding(repository: Repository, path: string, signal?: AbortSignal) {
  return (await readEncodingAttributes(repository, [path], signal)).get(path)?.inGit;
}

/**
 * Whether an attribute file that applies in a folder names UTF-16 or UTF-32, in which a file can look binary. `paths`
 * are the files below that folder. Asking Git about each of them would take as long as searching them.
 */
export async function declaresWideEncoding(repository: Repository, folder: string, paths: readonly string[]) {
  const above = ['', ...foldersOf(folder)].map((parent) => posix.join(parent, attributesFile));
  const texts = [...new Set([...above, ...paths.filter((path) => path.endsWith(attributesFile))])].map(
    (path) =>
      readFileBytes(repository, { path }, { maxBytes: largestAttributesFile }).then(
        (found) => (found.kind === 'bytes' ? found.bytes.toString() : ''),
        () => '',
      ),
  );
  const local = readFile(join(repository.commonDir, 'info', 'attributes'), 'utf8').catch(() => '');
  return (await Promise.all([local, ...texts])).some((text) => /encoding=(?:utf-?(?:16|32)|ucs)/i.test(text));
}

/** Most files are UTF-8, and Git is not asked about those. */
function needsDeclaration(found: FileBytes): boolean {
  return found.kind === 'bytes' && !isPlainUtf8(found.bytes);
}

/** Looks up the declared encodings of files as they are read, and remembers them. */
export class DeclaredEncodings {
  readonly #known = new Map<string, Declared | undefined>();

  constructor(
    private readonly repository: Repository,
    private readonly signal?: AbortSignal,
  ) {}

  /** Asks about many files in one run of Git. */
  async preload(files: readonly { path: string; found: FileBytes }[]): Promise<void> {
    const paths = files
      .filter(({ path, found }) => !this.#known.has(path) && needsDeclaration(found))
      .map(({ path }) => path);
    const declared = await readEncodingAttributes(this.repository, paths, this.signal);
    for (const path of paths) this.#known.set(path, declared.get(path));
  }

  async find({ path, rev, stage }: FileSource, found: FileBytes): Promise<Encoding | undefined> {
    if (!needsDeclaration(found)) return undefined;
    await this.preload([{ path, found }]);
    return this.#known.get(path)?.[rev === undefined && stage === undefined ? 'onDisk' : 'inGit'];
  }
}
