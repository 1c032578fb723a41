import { resolveCommit } from '../../git/commands/rev-parse';
import type { RepositoryContext } from '../../journal/repository-state';
import { msg } from '../../schemas/message';
import { singleCommand } from '../commands';
import { branchCreationArguments, outlineTarget, requireFreeName } from '../new-refs';
import type { OperationOf, Rehearsal } from '../rehearsal';
import type { OperationDeclaration } from './declaration';
import { rehearseSwitch } from './switch';

async function rehearseCreateBranch(
  context: RepositoryContext,
  { name, target = 'HEAD', switch: switches }: OperationOf<'create-branch'>,
): Promise<Rehearsal> {
  const { repository, signal } = context;
  await requireFreeName(repository, 'branch', name);
  const commit = await resolveCommit(repository, target, signal);
  const ref = `refs/heads/${name}`;
  const outline = await outlineTarget(context, commit);
  if (switches) {
    const destination = { ref, commit, args: ['--no-track', `--create=${name}`, commit] };
    const switching = await rehearseSwitch(context, { kind: 'switch', branch: name }, destination);
    return { ...switching, summary: msg`Create branch ${name} and switch to it`, outline };
  }
  return {
    summary: msg`Create branch ${name}`,
    outline,
    ...singleCommand(branchCreationArguments(name, commit)),
    refs: new Map([[ref, commit]]),
    dependsOn: commit,
  };
}

export const createBranchOperation: OperationDeclaration<'create-branch'> = {
  rehearse: rehearseCreateBranch,
  traits: ({ switch: switches = false }) => ({
    dependsOnUntrackedFiles: switches,
    previewsWorkingFiles: false,
    movesSubmodules: switches,
  }),
};
