/* What a plan and a click in the window share when they create a branch or a tag. */
import { isValidRefName } from '../git/commands/check-ref-format';
import { listRefs } from '../git/commands/for-each-ref';
import { describeCommits } from '../git/commands/log';
import type { Repository } from '../git/repository';
import type { RepositoryContext } from '../journal/repository-state';
import { msg } from '../schemas/message';
import type { OutlineEntry } from '../schemas/plan';
import { Refusal } from '../schemas/refusal';
import { commitItem } from './names';

/** Refuses a name that Git does not allow, or that clashes with another branch or tag. */
export async function requireFreeName(
  repository: Repository,
  kind: 'branch' | 'tag',
  name: string,
  replacing?: string,
) {
  if (/^-|^HEAD$|^@$/.test(name) || !(await isValidRefName(repository, `refs/heads/${name}`))) {
    throw new Refusal(
      'invalid_argument',
      msg`Git does not allow the name “${name}”.`,
      msg`Leave out spaces, two dots in a row and ~ ^ : ? * [, and do not start with a dash.`,
    );
  }
  const taken = (await listRefs(repository)).filter((ref) => ref.kind === kind && ref.name !== replacing);
  const clash = taken.find((ref) => `${ref.name}/`.startsWith(`${name}/`) || name.startsWith(`${ref.name}/`));
  if (!clash) return;
  const cause =
    clash.name === name
      ? msg`The name ${name} is taken.`
      : msg`${name} cannot stand beside ${clash.name}, since one would be the other's folder.`;
  throw new Refusal('invalid_argument', cause, msg`Choose another name.`);
}

export function branchCreationArguments(name: string, commit: string): string[] {
  return ['branch', '--no-track', '--', name, commit];
}

/** With a message, which Git reads from its input, the tag is annotated, and signed if the configuration says so. */
export function tagCreationArguments(name: string, commit: string, message: string): string[] {
  const kind = message.trim() ? ['--cleanup=whitespace', '--file=-'] : ['--no-sign'];
  return ['tag', ...kind, '--', name, commit];
}

/** Says on a card which commit the new branch or tag points at. */
export async function outlineTarget(
  { repository, signal }: RepositoryContext,
  commit: string,
): Promise<OutlineEntry[]> {
  const [details] = await describeCommits(repository, [commit], signal);
  return [{ text: msg`Point it at this commit`, items: [commitItem(commit, details?.subject ?? '')] }];
}
