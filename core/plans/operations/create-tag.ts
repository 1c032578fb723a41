import { resolveCommit } from '../../git/commands/rev-parse';
import type { RepositoryContext } from '../../journal/repository-state';
import { msg } from '../../schemas/message';
import { commandText, runGit } from '../commands';
import { outlineTarget, requireFreeName, tagCreationArguments } from '../new-refs';
import type { OperationOf, Rehearsal } from '../rehearsal';
import type { OperationDeclaration } from './declaration';

async function rehearseCreateTag(
  context: RepositoryContext,
  { name, target = 'HEAD', message = '' }: OperationOf<'create-tag'>,
): Promise<Rehearsal> {
  const { repository, signal } = context;
  await requireFreeName(repository, 'tag', name);
  const commit = await resolveCommit(repository, target, signal);
  const args = tagCreationArguments(name, commit, message);
  return {
    summary: msg`Create tag ${name}`,
    outline: await outlineTarget(context, commit),
    commands: [commandText(args)],
    createsTag: `refs/tags/${name}`,
    dependsOn: commit,
    run: (lock, options) => runGit(lock, args, { ...options, input: message }),
  };
}

export const createTagOperation: OperationDeclaration<'create-tag'> = {
  rehearse: rehearseCreateTag,
  traits: () => ({ previewsWorkingFiles: false }),
};
