import { refLabel, usualDefaultBranches } from '../../schemas/git';
import { type Message, msg } from '../../schemas/message';
import type { BranchState, BranchStates } from '../../schemas/refs';
import { distinctIds } from '../commands/rev-list';
import { readShallowCommits } from '../commands/shallow';
import { nameFields } from '../formats/records';
import type { Repository } from '../repository';
import { readText } from '../run';
import { Ancestry } from './ancestry';
import { findCopies, mostCommitsSearched } from './copies';

const fields = {
  ref: '%(refname)',
  tip: '%(objectname)',
  type: '%(objecttype)',
  target: '%(symref)',
  upstream: '%(upstream)',
};
type Branch = Record<keyof typeof fields, string>;

async function listBranches(repository: Repository, signal?: AbortSignal): Promise<Branch[]> {
  const format = `--format=${Object.values(fields).join('%00')}%00`;
  const output = await readText(repository, ['for-each-ref', format, 'refs/heads', 'refs/remotes'], {
    signal,
  });
  return output
    .split('\0\n')
    .map((line) => nameFields(fields, line.split('\0')))
    .filter(({ type }) => type === 'commit');
}

/**
 * The branches that work is merged into, with the one to count from first: the default branch of the main remotes, and
 * the local branch of that name. Other remotes may be contributors' forks.
 */
export function chooseMainlines<Ref extends { target: string }>(all: ReadonlyMap<string, Ref>): Ref[] {
  const remotes = [
    ...new Set(all.keys().flatMap((ref) => /^refs\/remotes\/([^/]+)/.exec(ref)?.slice(1) ?? [])),
  ];
  const usual = ['upstream', 'origin'].filter((name) => remotes.includes(name));
  const prefixes = (usual.length > 0 ? usual : remotes.slice(0, 1)).map((name) => `refs/remotes/${name}/`);
  const declared = prefixes.flatMap((prefix) => all.get(`${prefix}HEAD`)?.target.slice(prefix.length) || []);
  const named = (name: string) =>
    [...prefixes, 'refs/heads/'].flatMap((prefix) => all.get(prefix + name) ?? []);
  return [...new Set([...declared, ...usualDefaultBranches])].flatMap(named).filter(({ target }) => !target);
}

function describeGap(incomplete: 'limit' | 'unreadable'): Message {
  return incomplete === 'limit'
    ? msg`Only the newest ${mostCommitsSearched} commits were searched for squashed and rebased branches.`
    : msg`Some squashed and rebased branches may not be marked as merged. Finding them needs Git 2.39, and the content of their files in this clone.`;
}

interface StateOptions {
  signal?: AbortSignal | undefined;
  /** Receives the counts and the plain merges, before the slower search for squashed and rebased branches. */
  onCounted?(states: BranchStates): void;
}

/**
 * Says how far each branch is ahead and behind, and whether it is merged or its upstream is gone. `isWanted` is given
 * full names. The branches are read together, so none costs a Git process of its own.
 */
export async function readBranchStates(
  repository: Repository,
  isWanted: (ref: string) => boolean,
  { signal, onCounted }: StateOptions = {},
): Promise<BranchStates> {
  const all = new Map((await listBranches(repository, signal)).map((branch) => [branch.ref, branch]));
  const branches = [...all.values()].filter(({ ref, target }) => !target && isWanted(ref));
  if (branches.length === 0) return { branches: [], notChecked: [] };
  const mainlines = chooseMainlines(all);
  const mainTips = mainlines.map(({ tip }) => tip);
  const otherOf = (branch: Branch) =>
    all.get(branch.upstream) ?? (mainlines[0] === branch ? undefined : mainlines[0]);
  const tips = distinctIds([
    ...branches.flatMap((branch) => [branch.tip, otherOf(branch)?.tip]),
    ...mainTips,
  ]);
  const ancestry = await Ancestry.read(repository, tips, signal);
  const counts = await ancestry.compare(
    branches.map((branch) => [branch.tip, [(otherOf(branch) ?? branch).tip]]),
    signal,
  );

  const reached = ancestry.markReached(mainTips.map((tip) => [tip]));
  const mainlineWith = (id: string) => {
    // A commit that is not listed is an ancestor of every tip.
    const bits = reached[ancestry.places.get(id) ?? -1] ?? -1;
    return mainlines.find((_, bit) => bits & (1 << bit));
  };
  const mayBeMerged = (branch: Branch) => !mainlines.includes(branch);
  const describe = (copies: ReadonlyMap<string, string>) =>
    branches.map((branch, index): BranchState => {
      const { ref, tip, upstream } = branch;
      const [other, copy = null] = [otherOf(branch), copies.get(tip)];
      const into = mayBeMerged(branch) && mainlineWith(copy ?? tip);
      return {
        ref,
        tip,
        ahead: counts[index]?.ahead ?? 0,
        behind: counts[index]?.behind ?? 0,
        comparedWith: other ? refLabel(other.ref) : null,
        isGone: /^refs\/(?:heads|remotes)\//.test(upstream) && !all.has(upstream),
        merged: into ? { into: refLabel(into.ref), copy } : null,
      };
    });

  const notChecked: Message[] = [];
  if (mainlines.length === 0 && all.size > 1)
    notChecked.push(
      msg`No branch is marked as merged, because this repository has no default branch, such as main.`,
    );
  if ((await readShallowCommits(repository)).size > 0)
    notChecked.push(
      msg`This clone is shallow, so counts may be wrong and merged branches may not be marked.`,
    );
  onCounted?.({ branches: describe(new Map()), notChecked });

  const open = distinctIds(branches.map(({ tip }) => (mainlineWith(tip) ? null : tip)));
  const bases = await ancestry.compare(
    open.map((tip) => [tip, mainTips]),
    signal,
  );
  const forks = open.flatMap((tip, index) => (bases[index]?.base ? { tip, base: bases[index].base } : []));
  const mainline = ancestry.ids.filter((_, place) => reached[place] !== 0);
  const { copies, incomplete } = await findCopies(repository, ancestry, forks, mainline, signal);
  return {
    branches: describe(copies),
    notChecked: [...notChecked, ...(incomplete ? [describeGap(incomplete)] : [])],
  };
}
