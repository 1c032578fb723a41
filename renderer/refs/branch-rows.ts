import { type Ref, usualDefaultBranches } from '../../core/schemas/git';
import type { BranchState } from '../../core/schemas/refs';
import type { Stack } from '../../core/schemas/rewrite';

/** A branch, or a folder of branches. A remote's branches are in a folder with its name. */
export interface BranchRow {
  /** A branch's full name, or the start that those in a folder share, with its slash. */
  key: string;
  /** What the row adds to the name of the folder that it is in. */
  label: string;
  depth: number;
  /** The key of that folder. */
  parent: string | undefined;
  branch?: Ref;
  /** Set for a branch of a stack, whose `parent` is the branch that it builds on. */
  stacked?: { needsRestack: boolean };
  folder?: { branches: Ref[]; isOpen: boolean; isRemote: boolean };
}

const mostOpenAtFirst = { branch: 100, remote: 12, tag: 0 };
const numberWidth = 12;

/** Orders by name, with `fix-2` before `fix-10`. A collator takes too long for thousands of names. */
export function sortBranches(refs: readonly Ref[]): Ref[] {
  return refs
    .filter(({ kind }) => kind !== 'tag')
    .map((ref) => ({
      ref,
      key: ref.fullName.toLowerCase().replace(/\d+/g, (digits) => digits.padStart(numberWidth, '0')),
    }))
    .sort((one, other) => (one.key < other.key ? -1 : one.key > other.key ? 1 : 0))
    .map(({ ref }) => ref);
}

/** The folder right below `prefix` that holds a ref, or an empty string if the ref is in none. */
function folderOf({ fullName }: Ref, prefix: string): string {
  return fullName.slice(0, fullName.indexOf('/', prefix.length) + 1);
}

function rowsBelow(
  refs: readonly Ref[],
  prefix: string,
  depth: number,
  chosen: ReadonlyMap<string, boolean>,
): BranchRow[] {
  const groups = Map.groupBy(refs, (ref) => folderOf(ref, prefix));
  const parent = depth > 0 ? prefix : undefined;
  const leaves = (groups.get('') ?? []).map(
    (branch): BranchRow => ({
      key: branch.fullName,
      label: branch.fullName.slice(prefix.length),
      depth,
      parent,
      branch,
    }),
  );
  groups.delete('');
  const { usual = [], others = [] } = Object.groupBy(leaves, ({ label }) =>
    usualDefaultBranches.includes(label) ? 'usual' : 'others',
  );
  const folders = [...groups].flatMap(([first, branches]) => {
    const [sample] = branches as [Ref];
    const isRemote = prefix === 'refs/remotes/';
    // A folder that holds only another folder shares its row.
    let key = first;
    for (let inner = folderOf(sample, key); !isRemote && inner; inner = folderOf(sample, key)) {
      if (!branches.every(({ fullName }) => fullName.startsWith(inner))) break;
      key = inner;
    }
    const isOpen =
      chosen.get(key) ??
      (branches.length <= mostOpenAtFirst[sample.kind] || branches.some(({ current }) => current));
    const row = {
      key,
      label: key.slice(prefix.length, -1),
      depth,
      parent,
      folder: { branches, isOpen, isRemote },
    };
    return isOpen ? [row, ...rowsBelow(branches, key, depth + 1, chosen)] : [row];
  });
  return [...usual, ...others, ...folders];
}

function rowsOfStack(stack: Stack, byName: ReadonlyMap<string, Ref>): BranchRow[] {
  const rows = new Map<string | null, BranchRow>();
  for (const { name, parent, needsRestack } of stack.branches) {
    const [branch, lower] = [byName.get(name), rows.get(parent)];
    const place = { depth: lower ? lower.depth + 1 : 0, parent: lower?.key };
    if (branch)
      rows.set(name, { key: branch.fullName, label: name, ...place, branch, stacked: { needsRestack } });
  }
  return [...rows.values()];
}

/**
 * Lays sorted branches out as a tree. `chosen` has the folders that the user has opened or closed. Stacks come after
 * the default branch, and are in no folder.
 */
export function branchTree(
  sorted: readonly Ref[],
  chosen: ReadonlyMap<string, boolean>,
  stacks: readonly Stack[] = [],
): BranchRow[] {
  const { branch = [], remote = [] } = Object.groupBy(sorted, ({ kind }) => kind);
  const byName = new Map(branch.map((ref) => [ref.name, ref]));
  const stacked = stacks.flatMap((stack) => (stack.branches.length > 1 ? rowsOfStack(stack, byName) : []));
  const inStack = new Set(stacked.map(({ key }) => key));
  const local = rowsBelow(
    branch.filter(({ fullName }) => !inStack.has(fullName)),
    'refs/heads/',
    0,
    chosen,
  );
  const usual = local.filter((row) => row.branch && usualDefaultBranches.includes(row.branch.name)).length;
  return [
    ...local.slice(0, usual),
    ...stacked,
    ...local.slice(usual),
    ...rowsBelow(remote, 'refs/remotes/', 0, chosen),
  ];
}

const conditions: Record<string, (state: BranchState) => boolean> = {
  'is:merged': ({ merged }) => merged !== null,
  'is:unmerged': ({ merged }) => merged === null,
  'is:gone': ({ isGone }) => isGone,
};

/** Lists the branches whose name holds every word of the filter, and whose state meets each `is:` in it. */
export function matchingBranches(
  sorted: readonly Ref[],
  filter: string,
  stateOf: (branch: Ref) => BranchState | undefined,
): BranchRow[] {
  const tests = filter
    .toLowerCase()
    .split(/\s+/)
    .map((word) => (branch: Ref) => {
      const condition = word.startsWith('is:') && conditions[word];
      if (!condition) return branch.name.toLowerCase().includes(word);
      const state = stateOf(branch);
      return state !== undefined && condition(state);
    });
  return sorted
    .filter((branch) => tests.every((test) => test(branch)))
    .map((branch) => ({ key: branch.fullName, label: branch.name, depth: 0, parent: undefined, branch }));
}
