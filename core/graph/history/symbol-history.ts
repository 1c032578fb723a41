import { describeCommits } from '../../git/commands/log';
import { listCommitIds } from '../../git/commands/rev-list';
import { historyIsCut, isShallowBoundary } from '../../git/commands/shallow';
import { type Commit, shortId } from '../../schemas/git';
import type { SymbolEvent } from '../../schemas/history';
import { type Message, msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import type { Graph } from '../graph';
import { addCitations } from '../queries/cite';
import { lookUpSymbol } from '../queries/lookup';
import { findByKey } from '../queries/view/nodes';
import type { QueryContext } from '../query';
import { findCopiedFile } from './copied-file';
import { type SymbolOutcome, whatHappened } from './event';
import { FileLog, type FileVersion } from './file-log';
import { PastFiles } from './past-files';
import { findUnchanged, type Position, positionOf } from './position';
import { CommitStep } from './trace';

const mostVersions = 3000;

export interface SymbolHistoryInput {
  /** The commit in which the symbol has this name and path. */
  tip: string;
  path: string;
  symbol: string;
  /** Chooses among symbols of the same name. */
  line?: number | undefined;
  /** Two commit ids joined by `..` or `...`. The walk stays within that range. */
  range?: string | undefined;
  /** The walk ends once it has found this many commits. */
  limit?: number | undefined;
}

export interface SymbolHistory {
  commits: (Commit & SymbolEvent)[];
  /** Why the history may be longer than `commits`, apart from the caller's own limit. */
  notes: Message[];
}

/** The symbol in one version of its file. */
interface SymbolVersion {
  version: FileVersion;
  position: Position;
}

/** Follows one symbol from newer commits to older ones, along every side of a merge that changed it. */
class Walk {
  readonly found: SymbolHistory = { commits: [], notes: [] };
  readonly log: FileLog;
  readonly #seen = new Set<string>();
  readonly #waiting: SymbolVersion[] = [];

  constructor(
    private readonly files: PastFiles,
    private readonly inRange: ReadonlySet<string> | undefined,
  ) {
    this.log = new FileLog(files);
  }

  add(version: FileVersion | undefined, position: Position): void {
    const key = `${version?.commit} ${version?.path}:${position.line}`;
    if (!version || this.#seen.has(key) || this.inRange?.has(version.commit) === false) return;
    this.#seen.add(key);
    this.#waiting.push({ version, position });
    this.#waiting.sort((one, other) => other.version.time - one.version.time);
  }

  async run(limit: number): Promise<SymbolHistory> {
    for (let next = this.#waiting.shift(); next; next = this.#waiting.shift()) {
      this.files.signal.throwIfAborted();
      if (this.#seen.size > mostVersions) {
        this.found.notes.push(
          msg`The search stopped at ${shortId(next.version.commit)}, after ${mostVersions} versions of the file. Start there to go on.`,
        );
        break;
      }
      if (!(await this.#skipIfUnchanged(next))) await this.#examine(next);
      if (this.found.commits.length >= limit) break;
    }
    return this.found;
  }

  async #skipIfUnchanged({ version, position }: SymbolVersion): Promise<boolean> {
    for (const commit of version.earlier) {
      const earlier = await this.log.versionAt(commit, version.path);
      const text = earlier && (await this.log.textOf(earlier));
      const same = text && findUnchanged(position, text);
      if (!same) continue;
      this.add(earlier, same);
      return true;
    }
    return false;
  }

  /** Compares the symbol with one parent of its commit. `earlier` is missing if that parent does not have it. */
  async #compare(parent: string, { version, position }: SymbolVersion) {
    const step = await CommitStep.open(this.files, parent, version.commit);
    const own = step.changed.find(({ path }) => path === version.path);
    const pick = (graph: Graph) => findByKey(graph, { ...position, path: version.path });
    const inChanged = own && (await step.trace(own, pick));
    if (!inChanged) return { outcome: { change: 'unknown' } satisfies SymbolOutcome };
    const original = inChanged.old ? undefined : await findCopiedFile(this.files, step, own, inChanged.now);
    const copy = original && (await step.trace(original, pick));
    const trace = copy?.old ? copy : inChanged;
    const outcome = whatHappened(trace);
    const { old, before, after } = trace;
    const source = old && before.version.sourceOf(old.path);
    return {
      outcome: trace === copy ? ({ ...outcome, change: 'copied' } satisfies SymbolOutcome) : outcome,
      graph: after.graph,
      earlier: source && { parent, path: old.path, position: positionOf(old, source) },
    };
  }

  async #examine(symbolVersion: SymbolVersion): Promise<void> {
    const { repository, signal } = this.files;
    const { version } = symbolVersion;
    const [commit] = await describeCommits(repository, [version.commit], signal);
    if (!commit) return;
    if (commit.parents.length === 0) {
      const isCut = await isShallowBoundary(repository, commit.id, signal);
      if (isCut) this.found.notes.push(historyIsCut(commit.id));
      const { graph } = await this.files.parse(commit.id, [version]);
      return this.#record(commit, symbolVersion, { change: isCut ? 'unknown' : 'added' }, graph);
    }

    const sides = [];
    for (const parent of commit.parents) sides.push(await this.#compare(parent, symbolVersion));
    const unchanged = sides.find(({ outcome }) => !outcome);
    const followed = unchanged ? [unchanged] : sides.filter(({ earlier }) => earlier);
    for (const { parent, path, position } of followed.flatMap(({ earlier }) => earlier ?? [])) {
      // The log already has the version before an ordinary commit, and need not ask Git for it.
      const known = commit.parents.length === 1 && path === version.path ? version.earlier[0] : undefined;
      this.add(await this.log.versionAt(known ?? parent, path), position);
    }
    const { outcome, graph } = followed[0] ?? sides[0] ?? {};
    if (outcome?.change === 'unknown') {
      this.found.notes.push(
        msg`It may be older than ${shortId(commit.id)}: some files that this commit changed were withheld, unreadable or too many to compare.`,
      );
    }
    if (outcome)
      await this.#record(commit, symbolVersion, followed.length > 1 ? { change: 'merged' } : outcome, graph);
  }

  async #record(commit: Commit, { version, position }: SymbolVersion, outcome: SymbolOutcome, graph?: Graph) {
    const event = { ...commit, ...outcome, symbol: position.name, path: version.path, line: position.line };
    if (graph?.file(version.path))
      await addCitations(this.files.context, { graph, source: { commit: commit.id } }, [event]);
    this.found.commits.push(event);
  }
}

/** Lists the commits that changed a function or type, newest first, through moves and renames. */
export async function readSymbolHistory(
  context: QueryContext,
  { tip, path, symbol: name, line, range, limit = Infinity }: SymbolHistoryInput,
): Promise<SymbolHistory> {
  const { repository, signal } = context;
  const files = await PastFiles.open(context, tip);
  const inRange = range && (await listCommitIds(repository, { tips: [range], without: [] }, signal));
  const walk = new Walk(files, inRange ? new Set(inRange) : undefined);
  const newest = await walk.log.versionAt(tip, path);
  const parsed = newest && (await files.parse(tip, [newest]));
  const source = parsed?.version.sourceOf(path);
  if (!parsed || !source) {
    throw new Refusal(
      'not_found',
      msg`${shortId(tip)} has no source file ${path} that the code graph can read.`,
      msg`Give the file that defines the symbol in that commit. What is not committed yet has no history.`,
    );
  }
  const nearest = line === undefined ? undefined : findByKey(parsed.graph, { path, name, line });
  const [symbol] = nearest ? [nearest] : lookUpSymbol(parsed.graph, { symbol: name, path, line });
  if (symbol) walk.add(newest, positionOf(symbol, source));
  return walk.run(limit);
}
