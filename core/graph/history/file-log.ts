import { findObjectIds } from '../../git/commands/cat-file';
import { readText } from '../../git/run';
import type { SourceText } from '../syntax/source-text';
import type { PastFile, PastFiles } from './past-files';

const commitsAtOnce = 60;

/** A commit that changed a file. */
export interface FileVersion extends PastFile {
  commit: string;
  /** When it was committed, in seconds. */
  time: number;
  /** Commits that have the versions before this one. A merge can have several. */
  earlier: string[];
}

/** The versions of files, read from Git in batches as a walk reaches them. */
export class FileLog {
  readonly #versions = new Map<string, FileVersion | undefined>();

  constructor(private readonly files: PastFiles) {}

  /** Finds the commit that gave a file the content which it has at `commit`, or `undefined` if it is not there. */
  async versionAt(commit: string, path: string): Promise<FileVersion | undefined> {
    if (!this.#versions.has(`${commit} ${path}`)) await this.#list(commit, path);
    return this.#versions.get(`${commit} ${path}`);
  }

  async textOf(version: FileVersion): Promise<SourceText | undefined> {
    if (!this.files.has(version.id)) await this.files.load([version.id]);
    return this.files.textOf(version);
  }

  async #list(start: string, path: string): Promise<void> {
    const { repository, signal } = this.files;
    const args = ['rev-list', '--timestamp', '--parents', `--max-count=${commitsAtOnce}`, start];
    const lines = (await readText(repository, args, { signal, paths: [path] })).split('\n').filter(Boolean);
    const rows = lines.map((line) => line.split(' '));
    const ids = await findObjectIds(
      repository,
      rows.map(([, commit]) => `${commit}:${path}`),
    );
    const versions = rows.map(([time, commit = '', ...earlier], index) => {
      const id = ids[index];
      const version = id ? { path, id, commit, time: Number(time), earlier } : undefined;
      this.#versions.set(`${commit} ${path}`, version);
      return version;
    });
    this.#versions.set(`${start} ${path}`, versions[0]);
    await this.files.load(versions.flatMap((version) => version?.id ?? []));
  }
}
