/*
 * Finds the branch that each local branch builds on. Its tip tells while it stands still. Once it has moved, its
 * reflog tells where it was. Both branches' reflogs may have that commit, so how each got there says whose it is.
 */
import { rangeInput } from '../git/commands/rev-list';
import { parseRows, toInputLines } from '../git/formats/records';
import { readGit } from '../git/run';
import type { RepositoryContext } from '../journal/repository-state';

const commitFields = { id: '%H', parents: '%P', authorship: '%an <%ae> %at', subject: '%s' };
const entryFields = { ...commitFields, selector: '%gD', action: '%gs' };

/** A commit that no trunk has. A rewritten commit keeps its `authorship`. */
export interface OwnCommit {
  id: string;
  parents: string[];
  authorship: string;
  subject: string;
}

interface Entry extends Omit<OwnCommit, 'parents'> {
  action: string;
}

/** What a branch builds on: another branch, or `null` for a trunk, and the last commit that is not its own. */
export interface Link {
  parent: string | null;
  fork: string | null;
}

const rewrites = /^(?:commit \(amend\)|rebase|rewritten during rebase)/;
const onlyMoves = /^(?:reset:|branch: Reset|gitmanager:)/;

function logArguments(fields: Record<string, string>, ...flags: string[]): string[] {
  return ['log', '-z', '--no-notes', `--format=${Object.values(fields).join('%x00')}`, ...flags, '--stdin'];
}

/** The local branches' commits that no trunk has, with the reflogs that say how the branches came by them. */
export class BranchHistory {
  readonly #reached = new Map<string, Set<string>>();
  readonly #tips: Map<string, string[]>;
  /** The branches whose reflogs have each commit. */
  readonly #visitors = new Map<string, Set<string>>();

  private constructor(
    private readonly context: RepositoryContext,
    readonly branches: ReadonlyMap<string, string>,
    private readonly trunks: ReadonlySet<string>,
    readonly commits: ReadonlyMap<string, OwnCommit>,
    /** Oldest first. */
    private readonly reflogs: ReadonlyMap<string, Entry[]>,
  ) {
    this.#tips = Map.groupBy(branches.keys(), (ref) => branches.get(ref) ?? '');
    for (const [ref, entries] of reflogs)
      for (const { id } of entries) this.#visitors.set(id, (this.#visitors.get(id) ?? new Set()).add(ref));
  }

  static async read(context: RepositoryContext, trunks: readonly { ref: string; tip: string }[]) {
    const { repository, state, signal } = context;
    const branches = new Map([...state.refs].filter(([ref]) => ref.startsWith('refs/heads/')));
    const [listed, logged] = await Promise.all([
      readGit(repository, logArguments(commitFields), {
        input: rangeInput(
          [...branches.values()],
          trunks.map(({ tip }) => tip),
        ),
        paths: [],
        signal,
      }),
      readGit(repository, logArguments(entryFields, '--walk-reflogs'), {
        input: toInputLines([...branches.keys()]),
        paths: [],
        signal,
      }),
    ]);
    const commits = parseRows(commitFields, listed.stdout).map(({ parents, ...commit }) => ({
      ...commit,
      parents: parents.split(' ').filter(Boolean),
    }));
    const entries = parseRows(entryFields, logged.stdout).map(({ selector, ...entry }) => ({
      ...entry,
      ref: selector.slice(0, selector.lastIndexOf('@{')),
    }));
    return new BranchHistory(
      context,
      branches,
      new Set(trunks.map(({ ref }) => ref)),
      new Map(commits.map((commit) => [commit.id, commit])),
      Map.groupBy(entries.reverse(), ({ ref }) => ref),
    );
  }

  /** Returns a commit and its ancestors, as far as no trunk has them. */
  reach(tip: string | null | undefined): Set<string> {
    const known = this.#reached.get(tip ?? '');
    if (known) return known;
    const reached = new Set(tip && this.commits.has(tip) ? [tip] : []);
    for (const id of reached)
      for (const parent of this.commits.get(id)?.parents ?? [])
        if (this.commits.has(parent)) reached.add(parent);
    this.#reached.set(tip ?? '', reached);
    return reached;
  }

  /** Yields a commit and its first parents, as far as no trunk has them. */
  *line(tip: string | undefined): Generator<OwnCommit> {
    for (let commit = this.commits.get(tip ?? ''); commit; commit = this.commits.get(commit.parents[0] ?? ''))
      yield commit;
  }

  /** Whether a branch made this commit or fetched it, and did not merely start from it or jump to it. */
  #made(ref: string, id: string): boolean {
    const action = this.reflogs.get(ref)?.find((entry) => entry.id === id)?.action;
    const start = /^branch: Created from (?:refs\/remotes\/)?(.*)/.exec(action ?? '')?.[1];
    if (start) return this.context.state.refs.has(`refs/remotes/${start}`);
    return action !== undefined && !onlyMoves.test(action) && !/^merge .*: Fast-forward/.test(action);
  }

  /** Whether a branch was created below another's tip, as at `HEAD~2`, to mark a lower part of it. */
  #marks(ref: string, id: string): boolean {
    const [created] = this.reflogs.get(ref) ?? [];
    return created?.id === id && /^branch: Created from .*[~^]/.test(created.action);
  }

  /** Whether `child` builds on a commit that was once the tip of `ref`, and that belongs to `ref`. */
  #wasBuiltOn(ref: string, child: string, { id, authorship, subject }: OwnCommit): boolean {
    const entries = this.reflogs.get(ref) ?? [];
    const later = entries.slice(entries.findLastIndex((entry) => entry.id === id) + 1);
    const now = this.reach(this.branches.get(ref));
    const isReplaced = rewrites.test(later[0]?.action ?? '') && later[0]?.authorship === authorship;
    if (this.trunks.has(ref)) return isReplaced;
    if (this.#marks(child, id)) return false;
    const isOwner = this.#marks(ref, id) || (this.#made(ref, id) && !this.#made(child, id));
    if (now.has(id)) return isOwner;
    // A branch that was only set back has handed its commits over, unless it has made them anew.
    const left = later.find(({ action }) => rewrites.test(action) || onlyMoves.test(action));
    if (left && onlyMoves.test(left.action))
      return isOwner && now.values().some((own) => this.commits.get(own)?.subject === subject);
    return isOwner || isReplaced;
  }

  /** Lists the branches that have moved on from a commit on which `child` builds. */
  #formerOwners(child: string, commit: OwnCommit): string[] {
    return [...(this.#visitors.get(commit.id) ?? [])].filter(
      (ref) => ref !== child && this.branches.get(ref) !== commit.id && this.#wasBuiltOn(ref, child, commit),
    );
  }

  /** Of the branches at one commit, returns the one that stands for them. */
  #ownerOf(id: string): string | undefined {
    const refs = this.#tips.get(id) ?? [];
    const isCurrent = (ref: string) => ref === this.context.state.head.ref;
    return refs.find((ref) => this.#made(ref, id)) ?? refs.find(isCurrent) ?? refs[0];
  }

  /** Returns the link of every branch that is part of a stack. */
  findLinks(): Map<string, Link> {
    const links = new Map<string, Link>();
    const buildsOn = (ref: string | null | undefined, lower: string): boolean =>
      ref === lower || (!!ref && buildsOn(links.get(ref)?.parent, lower));
    const linkOf = (ref: string, tip: string): Link => {
      for (const commit of this.line(tip).drop(1)) {
        const moved = this.#formerOwners(ref, commit);
        const parent = [...moved, this.#ownerOf(commit.id)].find((other) => other && !buildsOn(other, ref));
        if (parent) return { parent: this.trunks.has(parent) ? null : parent, fork: commit.id };
      }
      return { parent: null, fork: null };
    };
    for (const [ref, tip] of this.branches) {
      const commit = this.commits.get(tip);
      if (!commit) continue;
      const replacing = this.#formerOwners(ref, commit).find(
        (other) => !this.trunks.has(other) && !this.reach(this.branches.get(other)).has(tip),
      );
      // A branch that has nothing but another's present or former tip is a backup, unless it is being worked on.
      const owner = replacing ?? this.#ownerOf(tip) ?? ref;
      if (owner === ref) links.set(ref, linkOf(ref, tip));
      else if (ref === this.context.state.head.ref && !buildsOn(owner, ref))
        links.set(ref, { parent: owner, fork: tip });
    }
    for (const { parent } of [...links.values()]) {
      if (parent && !links.has(parent)) {
        const tip = this.branches.get(parent) ?? '';
        links.set(parent, this.commits.has(tip) ? linkOf(parent, tip) : { parent: null, fork: null });
      }
    }
    return links;
  }
}
