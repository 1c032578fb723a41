import type { Repository } from '../../git/repository';
import { decode, linesOf } from '../../reader/decode';
import { type FileBytes, readBlobs } from '../../reader/file-bytes';
import { isWithheld, loadPolicy, type Policy } from '../../reader/policy/policy';
import type { Graph } from '../graph';
import { Version } from '../identity/version';
import { indexChunk } from '../index/chunk-index';
import { FileList } from '../index/file-list';
import { graphFrom } from '../index/graph-from';
import { contentKey, sourceFile } from '../index/indexed-sources';
import { maxSourceBytes } from '../index/listing';
import { fileTypeOf } from '../parse/file-type';
import { parseFile } from '../parse/parse';
import { type ParsedFile, skippedFile } from '../parse/parsed';
import type { QueryContext } from '../query';
import { SourceText } from '../syntax/source-text';

/** A file in a commit. `id` is that of its blob. */
export interface PastFile {
  path: string;
  id: string;
}

/** A few files of one commit, parsed. Their graph knows nothing of the commit's other files. */
export interface ParsedFiles {
  graph: Graph;
  version: Version;
  /** The files that are withheld, missing from this clone, too large or unparsable. */
  unread: string[];
}

const mostKept = 400;

/** Reads and parses single files from any commit, so that a walk through history never indexes a whole tree. */
export class PastFiles {
  readonly repository: Repository;
  readonly signal: AbortSignal;
  readonly #blobs = new Map<string, FileBytes>();
  readonly #parsed = new Map<string, ParsedFile>();

  private constructor(
    readonly context: QueryContext,
    private readonly policy: Policy | undefined,
  ) {
    this.repository = context.repository;
    this.signal = context.signal;
  }

  /** `tip` is the newest commit that will be read. */
  static async open(context: QueryContext, tip: string | undefined): Promise<PastFiles> {
    const { repository, shared, signal } = context;
    return new PastFiles(context, shared ? await loadPolicy(repository, [tip], signal) : undefined);
  }

  /** Reads blobs together, for `textOf`. It may forget those that were loaded earlier. */
  async load(ids: readonly string[]): Promise<void> {
    if (this.#blobs.size > mostKept) this.#blobs.clear();
    const missing = ids.filter((id) => !this.#blobs.has(id));
    if (missing.length === 0) return;
    const blobOf = await readBlobs(this.repository, missing, {
      maxBytes: maxSourceBytes,
      signal: this.signal,
    });
    for (const id of missing) this.#blobs.set(id, blobOf(id));
  }

  has(id: string): boolean {
    return this.#blobs.has(id);
  }

  /** Returns a loaded file's text. The sharing policy is not applied, so it must not reach a result. */
  textOf({ path, id }: PastFile): SourceText | undefined {
    const found = this.#blobs.get(id);
    const decoded = found?.kind === 'bytes' && decode(found.bytes);
    return decoded ? new SourceText(path, linesOf(decoded.text)) : undefined;
  }

  async isWithheld(rev: string, { path, id }: PastFile): Promise<boolean> {
    if (!this.policy) return false;
    if (!this.has(id)) await this.load([id]);
    const { kind } = await this.policy.judge({ path, rev }, this.#blobs.get(id) ?? { kind: 'missing' });
    return isWithheld(kind);
  }

  /** Parses files of one commit, without those that the sharing policy withholds from a tool. */
  async parse(rev: string, files: readonly PastFile[]): Promise<ParsedFiles> {
    await this.load(files.map(({ id }) => id));
    if (this.#parsed.size > mostKept) this.#parsed.clear();
    const parsed = new Map<string, ParsedFile>();
    const readable: { file: PastFile; source: SourceText }[] = [];
    for (const file of files) {
      this.signal.throwIfAborted();
      const [found, fileType, source] = [this.#blobs.get(file.id), fileTypeOf(file.path), this.textOf(file)];
      if (found?.kind !== 'bytes' || !fileType || !source || (await this.isWithheld(rev, file))) continue;
      const key = contentKey(fileType, file.id);
      const result = this.#parsed.get(key) ?? (await parseFile(file.path, found.bytes));
      this.#parsed.set(key, result);
      parsed.set(key, result);
      if (!result.summary.skipped) readable.push({ file, source });
    }
    const read = (key: string) => parsed.get(key) ?? skippedFile('unreadable');
    const list = new FileList().with(readable.map(({ file }) => [file.path, file.id]));
    const indexes = new Map(
      list.chunks.map((chunk) => [chunk, indexChunk(chunk, (path, id) => sourceFile(path, id, read))]),
    );
    const graph = graphFrom({ files: list, indexes, manifests: new Map(), stubs: new Map() }, read);
    return {
      graph,
      version: new Version(readable.map(({ source }) => ({ source, symbols: graph.symbolsIn(source.path) }))),
      unread: files.map(({ path }) => path).filter((path) => !graph.file(path)),
    };
  }
}
