import { Ancestry } from '../git/branches/ancestry';
import { findCopies } from '../git/branches/copies';
import { findObjectIds } from '../git/commands/cat-file';
import { distinctIds } from '../git/commands/rev-list';
import type { RepositoryContext } from '../journal/repository-state';
import { refLabel } from '../schemas/git';
import { type Message, msg } from '../schemas/message';
import { type Stack, type StackBranch, stackSchema } from '../schemas/rewrite';
import { BranchHistory, type Link, type OwnCommit } from './branch-parents';
import { listTrunks, type Trunk } from './trunks';

/** A branch of a stack, with what a restack needs to know of it. */
export interface StackedBranch extends StackBranch {
  ref: string;
  /** Its own commits are those that these do not reach. */
  below: string[];
  /** The commits that it has from an earlier version of its parent, or that the trunk has in another form. */
  outdated: (OwnCommit & { hasCopy: boolean })[];
}

export interface FoundStack extends Stack {
  trunkTip: string;
  branches: StackedBranch[];
  /** The search for squashed commits did not cover the whole trunk. */
  isIncomplete: boolean;
}

/** Lists a branch and all that build on it, each after its parent. */
function withDescendants(children: ReadonlyMap<string | null, string[]>, ref: string): string[] {
  return [ref, ...(children.get(ref) ?? []).flatMap((child) => withDescendants(children, child))];
}

/** Chooses the trunk that the stack is nearest to, and of a branch's local and remote copies the newer. */
async function chooseTrunk(ancestry: Ancestry, tip: string, trunks: readonly Trunk[], signal?: AbortSignal) {
  const distances = await ancestry.compare(
    trunks.map((trunk) => [tip, [trunk.tip]]),
    signal,
  );
  const related = trunks
    .flatMap((trunk, index) => {
      const distance = distances[index];
      return distance?.base ? { ...trunk, ...distance, base: distance.base } : [];
    })
    .sort((one, other) => one.ahead - other.ahead);
  const nameOf = ({ ref }: Trunk) => ref.replace(/^refs\/(?:heads|remotes\/[^/]+)\//, '');
  const [nearest] = related;
  return related
    .filter((trunk) => nearest && trunk.ahead === nearest.ahead && nameOf(trunk) === nameOf(nearest))
    .sort((one, other) => one.behind - other.behind)
    .at(-1);
}

/** Finds the commits whose changes, with all before them, the trunk has gained by a squash or a rebase. */
async function findLanded(
  { repository, signal }: RepositoryContext,
  history: BranchHistory,
  ancestry: Ancestry,
  tips: readonly string[],
  trunk: string,
) {
  const commits = distinctIds(tips.flatMap((tip) => [...history.reach(tip)]));
  const bases = await ancestry.compare(
    commits.map((id) => [id, [trunk]]),
    signal,
  );
  const forks = commits.flatMap((tip, index) => (bases[index]?.base ? { tip, base: bases[index].base } : []));
  const reached = ancestry.markReached([[trunk]]);
  const mainline = ancestry.ids.filter((_, place) => reached[place] !== 0);
  const { copies, incomplete } = await findCopies(repository, ancestry, forks, mainline, signal);
  const copied = [...copies.keys()];
  const trees = await findObjectIds(
    repository,
    copied.map((id) => `${id}^{tree}`),
  );
  // An empty commit, or some that cancel out, only seem to have landed with those below. A branch's tip has, though.
  const addsNothing = (id: string, index: number) =>
    copied.some((lower, at) => at !== index && trees[at] === trees[index] && history.reach(id).has(lower));
  const newest = copied.filter((id, index) => tips.includes(id) || !addsNothing(id, index));
  return {
    landed: new Set(newest.flatMap((id) => [...history.reach(id)])),
    isIncomplete: incomplete !== null,
  };
}

async function describeStack(
  context: RepositoryContext,
  history: BranchHistory,
  links: readonly (Link & { ref: string })[],
  trunks: readonly Trunk[],
  onto: Trunk | undefined,
): Promise<FoundStack | undefined> {
  const { repository, state, signal } = context;
  const tipOf = (ref: string | null) => history.branches.get(ref ?? '');
  const tips = distinctIds(links.map(({ ref }) => tipOf(ref)));
  const ancestry = await Ancestry.read(
    repository,
    distinctIds([...tips, ...trunks.map(({ tip }) => tip)]),
    signal,
  );
  const lowest = tips.find((tip) => history.commits.has(tip)) ?? '';
  const trunk = await chooseTrunk(ancestry, lowest, onto ? [onto] : trunks, signal);
  if (!trunk) return undefined;
  const { landed, isIncomplete } = await findLanded(context, history, ancestry, tips, trunk.tip);
  const isMerged = (tip = '') => !history.commits.has(tip) || landed.has(tip);

  const branches = links.map(({ ref, parent, fork }): StackedBranch => {
    const tip = tipOf(ref) ?? '';
    const [reached, parentTip] = [history.reach(tip), tipOf(parent)];
    const isOnTrunk = !parent || isMerged(parentTip);
    const lastLanded = history.line(tip).find(({ id }) => landed.has(id))?.id;
    const inParent = isOnTrunk ? new Set<string>() : history.reach(parentTip);
    const lower = history.reach(fork).union(history.reach(lastLanded));
    const copies = new Set(
      history
        .reach(parentTip)
        .values()
        .map((id) => history.commits.get(id)?.authorship),
    );
    const outdated = [...lower.difference(inParent)].flatMap((id) => {
      const commit = history.commits.get(id);
      return commit ? { ...commit, hasCopy: isOnTrunk || copies.has(commit.authorship) } : [];
    });
    const merged = isMerged(tip);
    return {
      ...{ ref, tip, outdated, merged, name: refLabel(ref), parent: parent && refLabel(parent) },
      below: distinctIds([fork, lastLanded, isOnTrunk ? null : parentTip, ...trunks.map((one) => one.tip)]),
      commits: merged ? 0 : reached.difference(lower).difference(inParent).size,
      needsRestack: !merged && (outdated.length > 0 || !inParent.isSubsetOf(reached)),
      worktree: state.inUse.get(ref) ?? null,
    };
  });
  const { ref, tip: trunkTip, base, behind } = trunk;
  return { trunk: refLabel(ref), trunkTip, base, behind, branches, isIncomplete };
}

/** Finds the stacks that `isWanted` accepts, given their branches' full names. `onto` takes the trunk's place. */
export async function findStacks(
  context: RepositoryContext,
  isWanted: (refs: readonly string[]) => boolean,
  onto?: Trunk,
): Promise<FoundStack[]> {
  const trunks = [...listTrunks(context.state), ...(onto ? [onto] : [])];
  if (trunks.length === 0 || !context.state.refs.keys().some((ref) => ref.startsWith('refs/heads/')))
    return [];
  const history = await BranchHistory.read(context, trunks);
  const links = history.findLinks();
  const children = Map.groupBy(links.keys(), (ref) => links.get(ref)?.parent ?? null);
  const stacks: FoundStack[] = [];
  for (const refs of (children.get(null) ?? [])
    .map((ref) => withDescendants(children, ref))
    .filter(isWanted)) {
    const own = refs.map((ref) => ({ ref, parent: null, fork: null, ...links.get(ref) }));
    const stack = await describeStack(context, history, own, trunks, onto);
    if (stack) stacks.push(stack);
  }
  return stacks;
}

/** Lists every stack of two or more branches, and that of the current branch even if it stands alone. */
export async function listStacks(context: RepositoryContext): Promise<Stack[]> {
  const current = context.state.head.ref ?? '';
  const stacks = await findStacks(context, (refs) => refs.length > 1 || refs.includes(current));
  return stacks.map((stack) => stackSchema.parse(stack));
}

export function describeOutdated(branch: string): Message {
  return msg`${branch} needs a restack. Until then a pull request for it shows commits that are not its own.`;
}
