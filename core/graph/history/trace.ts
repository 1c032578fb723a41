import { listChangedFiles } from '../../git/commands/diff';
import type { ChangedFile } from '../../schemas/git';
import type { Graph, GraphSymbol } from '../graph';
import { EditFinder, type Edits, type UseFinder } from '../identity/edits';
import { type Identity, matchSymbols } from '../identity/match';
import type { Token } from '../identity/tokens';
import { fileTypeOf } from '../parse/file-type';
import type { ParsedFiles, PastFiles } from './past-files';

const limits = { searched: 1000, parsed: 60 };

/** Some of the files that a commit changed, with their symbols matched to those in its parent. */
interface MatchedFiles {
  before: ParsedFiles;
  after: ParsedFiles;
  identity: Identity;
  findUses: UseFinder;
}

/** A symbol in a commit, and what it was in the parent. */
export interface Trace extends MatchedFiles {
  now: GraphSymbol;
  old: GraphSymbol | undefined;
  /** Every file that it could have come from was read. */
  isComplete: boolean;
}

/** The change from one commit's parent to that commit, through which symbols are followed back. */
export class CommitStep {
  readonly #matched = new Map<string, Promise<MatchedFiles>>();

  private constructor(
    private readonly files: PastFiles,
    readonly parent: string,
    readonly commit: string,
    readonly changed: readonly ChangedFile[],
  ) {}

  static async open(files: PastFiles, parent: string, commit: string): Promise<CommitStep> {
    const { repository, signal } = files;
    const changed = await listChangedFiles(
      repository,
      { kind: 'commits', from: parent, to: commit },
      { signal },
    );
    return new CommitStep(files, parent, commit, changed);
  }

  async #matchOnce(changed: readonly ChangedFile[]): Promise<MatchedFiles> {
    const { files } = this;
    const before = await files.parse(
      this.parent,
      changed.flatMap(({ oldPath, oldId, status }) =>
        oldId && status !== 'copied' ? { path: oldPath, id: oldId } : [],
      ),
    );
    const after = await files.parse(
      this.commit,
      changed.flatMap(({ path, newId }) => (newId ? { path, id: newId } : [])),
    );
    const renamed = changed.filter(({ status }) => status === 'renamed');
    const newPaths = new Map(renamed.map(({ oldPath, path }) => [oldPath, path]));
    const sides = { before, after };
    return {
      ...sides,
      identity: await matchSymbols(before.version, after.version, newPaths, files.signal),
      findUses: (side, symbol) => sides[side].graph.usesOf(symbol),
    };
  }

  #match(changed: readonly ChangedFile[]): Promise<MatchedFiles> {
    const key = changed.flatMap(({ path, oldPath }) => [path, oldPath]).join('\0');
    const matched = this.#matched.get(key) ?? this.#matchOnce(changed);
    this.#matched.set(key, matched);
    return matched;
  }

  /** Chooses among too many files: first those that had the symbol's name, and then those that were deleted. */
  async #likeliest(files: readonly ChangedFile[], name: string): Promise<readonly ChangedFile[]> {
    if (files.length <= limits.parsed) return files;
    const searched = files.slice(0, limits.searched);
    await this.files.load(searched.flatMap(({ oldId }) => oldId ?? []));
    const rankOf = ({ oldPath, oldId, status }: ChangedFile) =>
      2 * Number(!!this.files.textOf({ path: oldPath, id: oldId ?? '' })?.text.includes(name)) +
      Number(status === 'deleted');
    return searched
      .map((file) => ({ file, rank: rankOf(file) }))
      .sort((one, other) => other.rank - one.rank)
      .slice(0, limits.parsed)
      .map(({ file }) => file);
  }

  /**
   * Follows the symbol that `pick` chooses in a changed file. The commit's other files are parsed only if the symbol is
   * not in the same place under the same name. Returns `undefined` if there is no such symbol.
   */
  async trace(own: ChangedFile, pick: (graph: Graph) => GraphSymbol | undefined): Promise<Trace | undefined> {
    const traceIn = async (changed: readonly ChangedFile[], isComplete: boolean) => {
      const matched = await this.#match(changed);
      const now = pick(matched.after.graph);
      const { pairs } = matched.identity;
      const old = pairs.predecessorOf(now) ?? pairs.copies.find(([, copy]) => copy === now)?.[0];
      return now && { ...matched, now, old, isComplete: isComplete && matched.before.unread.length === 0 };
    };
    const near = await traceIn([own], true);
    if (!near || (near.old?.name === near.now.name && near.identity.pairs.isInPlace(near.old, near.now)))
      return near;
    const language = fileTypeOf(own.path)?.language;
    const others = this.changed.filter(
      (file) =>
        file !== own &&
        file.oldId &&
        file.oldId !== file.newId &&
        fileTypeOf(file.oldPath)?.language === language,
    );
    const chosen = await this.#likeliest(others, near.now.name);
    return traceIn([own, ...chosen], chosen.length === others.length);
  }
}

/** Compares all the tokens of a symbol with those that it had before. */
export function compareTokens(
  { identity, findUses, now }: Trace,
  old: GraphSymbol,
): { oldTokens: Token[]; tokens: Token[]; edits: Edits } {
  const [oldTokens, tokens] = [identity.before.allTokensOf(old), identity.after.allTokensOf(now)];
  const edits = new EditFinder(identity, findUses).between(oldTokens, tokens, [old.path, now.path]);
  return { oldTokens, tokens, edits };
}
