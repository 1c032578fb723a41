import { readBranchStates } from '../../git/branches/states';
import { inBatches } from '../../git/formats/records';
import { requireNotInUse } from '../../journal/preconditions';
import type { RepositoryContext, RepositoryState } from '../../journal/repository-state';
import { refLabel, shortId } from '../../schemas/git';
import { msg } from '../../schemas/message';
import type { OutlineEntry } from '../../schemas/plan';
import { Refusal } from '../../schemas/refusal';
import { commandText, runGit } from '../commands';
import { requireLocalBranch } from '../names';
import type { OperationOf, Rehearsal } from '../rehearsal';
import type { OperationDeclaration } from './declaration';

function requireDeletable(state: RepositoryState, branch: string): string {
  const ref = requireLocalBranch(state, branch);
  if (ref === state.head.ref) {
    throw new Refusal(
      'invalid_state',
      msg`${branch} is the current branch.`,
      msg`Switch to another branch first.`,
    );
  }
  requireNotInUse(state, ref);
  return ref;
}

/** Sorts the branches by whether the default branch has their changes. Those that it lacks come first. */
async function outlineMerges({ repository, signal }: RepositoryContext, refs: ReadonlySet<string>) {
  const { branches, notChecked } = await readBranchStates(repository, (ref) => refs.has(ref), { signal });
  const groups = Map.groupBy(branches, ({ merged }) => (merged ? `${merged.into} ${!merged.copy}` : ''));
  const outline = [...groups]
    .sort(([one], [other]) => one.localeCompare(other))
    .map(([, group]): OutlineEntry => {
      const merged = group[0]?.merged;
      const text = !merged
        ? msg`Not merged into the default branch`
        : merged.copy
          ? msg`Squashed or rebased into ${merged.into}, which has all of their changes under other commits`
          : msg`Merged into ${merged.into}`;
      const items = group.map(({ ref, merged }) =>
        merged?.copy ? `${refLabel(ref)} → ${shortId(merged.copy)}` : refLabel(ref),
      );
      return { text, items };
    });
  return { outline, unforeseen: groups.has('') ? notChecked : [] };
}

async function rehearseDeleteBranch(
  context: RepositoryContext,
  { branch, branches = [] }: OperationOf<'delete-branch'>,
): Promise<Rehearsal> {
  const asked = branch === undefined ? branches : [branch, ...branches];
  const refs = [...new Set(asked.map((name) => requireDeletable(context.state, name)))];
  const names = refs.map(refLabel);
  const [first, second] = names;
  if (first === undefined)
    throw new Refusal('invalid_argument', msg`No branch was named.`, msg`Give "branch" or "branches".`);
  const args = ['branch', '--delete', '--force'];
  return {
    summary: second === undefined ? msg`Delete branch ${first}` : msg`Delete ${names.length} branches`,
    commands: [commandText(args, names)],
    ...(await outlineMerges(context, new Set(refs))),
    refs: new Map(refs.map((ref) => [ref, null])),
    dependsOn: second === undefined ? refs[0] : refs,
    async run(lock, options) {
      for (const batch of inBatches(names)) await runGit(lock, [...args, '--', ...batch], options);
    },
  };
}

export const deleteBranchOperation: OperationDeclaration<'delete-branch'> = {
  rehearse: rehearseDeleteBranch,
  traits: () => ({ previewsWorkingFiles: false }),
};
