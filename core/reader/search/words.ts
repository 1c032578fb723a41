import { listIndex } from '../../git/commands/entries';
import { listMissingObjects } from '../../git/commands/missing-objects';
import type { Entry } from '../../git/reads';
import { DeclaredEncodings } from '../declared-encoding';
import { decode } from '../decode';
import { maskFile } from '../masking/masked-file';
import { isWithheld, type Policy } from '../policy/policy';
import {
  type Candidate,
  candidatesAmong,
  candidatesOnDisk,
  filesOpenAtOnce,
  readCandidate,
  type Scope,
  slicesOf,
} from './candidates';
import { escapeRegex } from './ripgrep';
import { lacksAll, rememberWords } from './word-cache';

/** The words that a file has, or the reason why it could not be searched. */
interface FoundWords {
  path: string;
  words: string[] | 'too_large' | 'unavailable';
}

/** A file on disk. Its `key` changes whenever the file does, and is absent if that cannot be promised. */
export interface WorkingFile {
  path: string;
  size: number;
  key: string | undefined;
}

type StoredFile = Pick<Entry, 'path' | 'id'>;

interface WordSearch extends Omit<Scope, 'directory'> {
  /** These files of a commit, the whole index, or these files on disk. */
  within: { rev: string; entries: readonly StoredFile[] } | { stage: 0 } | { files: readonly WorkingFile[] };
  /** With a policy, withheld files are passed over, and a word inside a secret is not found. Most searches never load it. */
  loadPolicy?: (() => Promise<Policy>) | undefined;
}

/** Files that hold no text, known by name so that their content need not be read or even be there. */
export const binaryName =
  /\.(?:png|jpe?g|gif|webp|avif|ico|icns|bmp|tiff?|psd|pdf|zip|gz|tgz|bz2|xz|zst|7z|jar|war|whl|woff2?|[ot]tf|eot|mp[34]|mov|webm|wav|ogg|exe|dll|so|dylib|a|o|class|pyc|wasm|bin|mo|sqlite|parquet|npy|npz|onnx|safetensors)$/i;
/** Up to this much is read and remembered, so that later searches start no process. With more, ripgrep is faster. */
const maxReadWhole = { bytes: 8 * 1024 * 1024, files: 2000 };
/** With more words than this, ripgrep's arguments could be too long, and it would rule out few files anyway. */
const maxPrefiltered = 200;

type Batches = AsyncGenerator<Candidate[]>;

async function* readFromDisk(scope: Scope, all: readonly WorkingFile[], words: readonly string[]): Batches {
  const isRuledOut = lacksAll(words);
  const files = all.filter(({ key, path }) => scope.isWanted(path) && !isRuledOut(key));
  const bytes = files.reduce((sum, { size }) => sum + size, 0);
  if (bytes > maxReadWhole.bytes || files.length > maxReadWhole.files) {
    const query = words.length > maxPrefiltered ? '.' : words.map(escapeRegex).join('|');
    const paths = new Set(files.map(({ path }) => path));
    const pattern = { query, regex: true, caseSensitive: true };
    return yield* candidatesOnDisk({ ...scope, isWanted: (path) => paths.has(path) }, pattern, 256);
  }
  const batch: Candidate[] = [];
  const read = async ({ path, key }: WorkingFile) =>
    (await readCandidate(scope.repository, path)).map((one) => ({ ...one, key }));
  for (const some of slicesOf(files, filesOpenAtOnce))
    batch.push(...(await Promise.all(some.map(read))).flat());
  yield batch;
}

async function* readFromGit(
  scope: Scope,
  { rev, entries }: { rev?: string; entries?: readonly StoredFile[] },
  words: readonly string[],
): Batches {
  const { repository, signal, isWanted } = scope;
  const all = entries ?? (await listIndex(repository, { signal })).filter(({ type }) => type === 'file');
  const isRuledOut = lacksAll(words);
  const files = all.filter(({ path, id }) => isWanted(path) && !isRuledOut(id));
  if (files.length === 0) return;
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

/** Finds the files that have any of these names as a whole word. */
export async function* findWords(search: WordSearch, words: readonly string[]): AsyncGenerator<FoundWords> {
  const { repository, signal, isWanted, within, loadPolicy } = search;
  const choices = words.filter(Boolean).sort((one, other) => other.length - one.length);
  if (choices.length === 0) return;
  // A `$` may come before a word, as it does in templates. In JSON, so may an escaped line end or tab.
  const pattern = new RegExp(
    String.raw`(?:(?<!\w)|(?<=\\[nt]))(?:${choices.map(escapeRegex).join('|')})(?!\w)`,
    'g',
  );
  const wordsIn = (text: string) => [...new Set(text.match(pattern))];
  const encodings = new DeclaredEncodings(repository, signal);
  const scope = {
    repository,
    signal,
    directory: '',
    isWanted: (path: string) => !binaryName.test(path) && isWanted(path),
  };
  const version = 'files' in within ? {} : 'rev' in within ? { rev: within.rev } : within;
  const batches =
    'files' in within
      ? readFromDisk(scope, within.files, choices)
      : readFromGit(scope, 'rev' in within ? within : {}, choices);
  const isRuledOut = lacksAll(choices);
  let policy: Policy | undefined;
  for await (const batch of batches) {
    signal.throwIfAborted();
    await encodings.preload(batch);
    for (const { path, found, key } of batch) {
      if (found.kind === 'missing') continue;
      const source = { path, ...version };
      const isAllowed = async () => {
        policy ??= await loadPolicy?.();
        return !policy || !isWithheld((await policy.judge(source, found)).kind);
      };
      if (found.kind !== 'bytes') {
        if (await isAllowed()) yield { path, words: found.kind };
        continue;
      }
      const decoded = decode(found.bytes, await encodings.find(source, found));
      if (key) rememberWords(key, decoded?.text ?? '');
      if (isRuledOut(key)) continue;
      let own = decoded ? wordsIn(decoded.text) : [];
      if (!decoded || own.length === 0 || !(await isAllowed())) continue;
      if (policy) own = wordsIn(maskFile(path, decoded.text, decoded.unsure ? found.bytes : undefined));
      if (own.length > 0) yield { path, words: own };
    }
  }
}
