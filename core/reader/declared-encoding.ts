import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { readAttributes } from '../git/commands/check-attr';
import { splitRecords } from '../git/formats/records';
import type { Repository } from '../git/repository';
import { readGit } from '../git/run';
import type { Encoding } from '../schemas/reading';
import { isPlainUtf8, loadEncoding } from './decode';
import { type FileBytes, type FileSource, readFileBytes } from './file-bytes';

const attribute = 'working-tree-encoding';
const largestAttributesFile = 10 * 1024 * 1024;

/** The encodings that `.gitattributes` declares for these working files, by path. */
export async function readDeclaredEncodings(
  repository: Repository,
  paths: readonly string[],
  signal?: AbortSignal,
) {
  const declared = new Map<string, Encoding>();
  for (const [path, attributes] of await readAttributes(repository, [attribute], paths, { signal })) {
    const encoding = await loadEncoding(attributes[attribute] ?? '');
    if (encoding) declared.set(path, encoding);
  }
  return declared;
}

/** Every encoding that the repository's attribute files declare for any path. */
export async function listDeclaredEncodings(
  repository: Repository,
  signal?: AbortSignal,
): Promise<Encoding[]> {
  if (repository.withoutGit) return [];
  const { stdout } = await readGit(repository, ['ls-files', '-z', '--', '*/.gitattributes'], { signal });
  const sources = ['.gitattributes', ...splitRecords(stdout)].map((path) =>
    readFileBytes(repository, { path }, { maxBytes: largestAttributesFile, signal }).then(
      (found) => (found.kind === 'bytes' ? found.bytes.toString() : ''),
      () => '',
    ),
  );
  const own = readFile(join(repository.commonDir, 'info', 'attributes'), 'utf8').catch(() => '');
  const names = (await Promise.all([own, ...sources])).join('\n').match(/(?<=\sworking-tree-encoding=)\S+/g);
  return (await Promise.all([...new Set(names)].map(loadEncoding))).filter((encoding) => encoding !== null);
}

/** Git stores such a file as UTF-8, so only the one on disk is in doubt, and Git is asked about no other. */
function isInDoubt({ rev, stage }: FileSource, found: FileBytes): boolean {
  return rev === undefined && stage === undefined && found.kind === 'bytes' && !isPlainUtf8(found.bytes);
}

/** Looks up the declared encodings of files as they are read, and remembers them. */
export class DeclaredEncodings {
  readonly #known = new Map<string, Encoding | undefined>();

  constructor(
    private readonly repository: Repository,
    private readonly signal?: AbortSignal,
  ) {}

  /** Asks about many files in one run of Git. */
  async preload(files: readonly { source: FileSource; found: FileBytes }[]): Promise<void> {
    const paths = files
      .filter(({ source, found }) => !this.#known.has(source.path) && isInDoubt(source, found))
      .map(({ source }) => source.path);
    const declared = await readDeclaredEncodings(this.repository, paths, this.signal);
    for (const path of paths) this.#known.set(path, declared.get(path));
  }

  async find(source: FileSource, found: FileBytes): Promise<Encoding | undefined> {
    if (!isInDoubt(source, found)) return undefined;
    await this.preload([{ source, found }]);
    return this.#known.get(source.path);
  }
}
