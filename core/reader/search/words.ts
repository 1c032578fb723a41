import { listIndex, listTree } from '../../git/commands/entries';
import { listMissingObjects } from '../../git/commands/missing-objects';
import { DeclaredEncodings } from '../declared-encoding';
import { decode } from '../decode';
import type { FileSource } from '../file-bytes';
import { maskFile } from '../masking/masked-file';
import { isWithheld, type Policy } from '../policy/policy';
import { type Candidate, candidatesAmong, candidatesOnDisk, type Scope } from './candidates';
import { escapeRegex } from './ripgrep';

/** The words that a file has, or the reason why it could not be searched. */
interface FoundWords {
  path: string;
  words: string[] | 'too_large' | 'unavailable';
}

type Version = Omit<FileSource, 'path'>;

/** Files that hold no text, known by name so that their content need not be read or even be there. */
const binaryName =
  /\.(?:png|jpe?g|gif|webp|avif|ico|icns|bmp|tiff?|psd|pdf|zip|gz|tgz|bz2|xz|zst|7z|jar|war|whl|woff2?|[ot]tf|eot|mp[34]|mov|webm|wav|ogg|exe|dll|so|dylib|a|o|class|pyc|wasm|bin|mo|sqlite|parquet|npy|npz|onnx|safetensors)$/i;
/** With more words than this, ripgrep's arguments could be too long, and it would rule out few files anyway. */
const maxPrefiltered = 60;

async function* candidatesIn(
  scope: Scope,
  { rev, stage }: Version,
  words: readonly string[],
): AsyncGenerator<Candidate[]> {
  const { repository, signal, isWanted } = scope;
  if (!rev && stage === undefined) {
    const query = words.length > maxPrefiltered ? '.' : words.map(escapeRegex).join('|');
    return yield* candidatesOnDisk(scope, { query, regex: true, caseSensitive: true }, 256);
  }
  const entries = rev
    ? await listTree(repository, rev, { recursive: true, signal })
    : await listIndex(repository, { signal });
  const files = entries.filter(({ path, type }) => type === 'file' && isWanted(path));
  // A partial clone would fetch each missing file on its own.
  const missing = await listMissingObjects(repository, rev, signal);
  yield files
    .filter(({ id }) => missing.has(id))
    .map(({ path }) => ({ path, found: { kind: 'unavailable' } }));
  yield* candidatesAmong(
    scope,
    files.filter(({ id }) => !missing.has(id)),
  );
}

/**
 * Finds the files that have any of these names as a whole word, on disk, in the index or in a commit. With a
 * policy, withheld files are passed over, and a word inside a secret is not found.
 */
export async function* findWords(
  { repository, signal, isWanted }: Omit<Scope, 'directory'>,
  version: Version,
  words: readonly string[],
  policy?: Policy,
): AsyncGenerator<FoundWords> {
  const choices = words.filter(Boolean).sort((one, other) => other.length - one.length);
  if (choices.length === 0) return;
  // A `$` may come before a word, as it does in templates. In JSON, so may an escaped line end or tab.
  const pattern = new RegExp(
    String.raw`(?:(?<!\w)|(?<=\\[nt]))(?:${choices.map(escapeRegex).join('|')})(?!\w)`,
    'g',
  );
  const wordsIn = (text: string) => [...new Set(text.match(pattern))];
  const encodings = policy?.encodings ?? new DeclaredEncodings(repository, signal);
  const scope = {
    repository,
    signal,
    directory: '',
    isWanted: (path: string) => !binaryName.test(path) && isWanted(path),
  };
  for await (const batch of candidatesIn(scope, version, choices)) {
    signal.throwIfAborted();
    await encodings.preload(batch);
    for (const { path, found } of batch) {
      if (found.kind === 'missing') continue;
      const source = { path, ...version };
      const isAllowed = async () => !policy || !isWithheld((await policy.judge(source, found)).kind);
      if (found.kind !== 'bytes') {
        if (await isAllowed()) yield { path, words: found.kind };
        continue;
      }
      const decoded = decode(found.bytes, await encodings.find(source, found));
      let own = decoded ? wordsIn(decoded.text) : [];
      if (!decoded || own.length === 0 || !(await isAllowed())) continue;
      if (policy) own = wordsIn(maskFile(path, decoded.text, decoded.unsure ? found.bytes : undefined));
      if (own.length > 0) yield { path, words: own };
    }
  }
}
