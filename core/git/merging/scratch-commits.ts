import { freshenLooseObject, storeObjects } from '../commands/hash-object';
import { objectHash } from '../formats/object-id';
import type { Repository } from '../repository';

interface ScratchCommit {
  tree: string;
  parents: readonly string[];
  author?: string | undefined;
  /** Without it, the id changes from day to day. */
  committer?: string | undefined;
  message?: string | undefined;
}

const daySeconds = 86_400;

/** Throwaway commits for a rehearsal or a merge in memory. No ref leads to them, so `git gc` clears them away. */
export class ScratchCommits {
  readonly #unwritten = new Map<string, Buffer>();
  // Later than any real parent, which Git's walks rely on, and the same all day, so that repeats add no objects.
  readonly #committer =
    `GitManager <rehearsal> ${(Math.floor(Date.now() / 1000 / daySeconds) + 1) * daySeconds} +0000`;

  constructor(readonly repository: Repository) {}

  /** Gives the id at once. Git knows it only after `write`. */
  add({
    tree,
    parents,
    author = this.#committer,
    committer = this.#committer,
    message = '',
  }: ScratchCommit): string {
    const header = [`tree ${tree}`, ...parents.map((id) => `parent ${id}`), `author ${author}`];
    const bytes = Buffer.from(`${header.join('\n')}\ncommitter ${committer}\n\n${message}\n`);
    const id = objectHash(this.repository, 'commit', bytes.length).update(bytes).digest('hex');
    this.#unwritten.set(id, bytes);
    return id;
  }

  async write(signal?: AbortSignal): Promise<void> {
    const missing = [...this.#unwritten].flatMap(([id, bytes]) =>
      freshenLooseObject(this.repository, id) ? [] : [bytes],
    );
    if (missing.length > 0) await storeObjects(this.repository, 'commit', missing, signal);
    this.#unwritten.clear();
  }
}
