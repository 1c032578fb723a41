import { listRefs } from '../git/commands/for-each-ref';
import type { Repository } from '../git/repository';
import { readGit } from '../git/run';
import type { Ref } from '../schemas/git';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';

async function isWellFormed(repository: Repository, name: string): Promise<boolean> {
  if (/^-|^HEAD$|^@$|\0/.test(name)) return false;
  return (await readGit(repository, ['check-ref-format', `refs/heads/${name}`], { expect: [1] })).code === 0;
}

/** Refuses a name that Git does not allow, or that clashes with another branch or tag. */
export async function requireFreeName(
  repository: Repository,
  kind: 'branch' | 'tag',
  name: string,
  replacing?: string,
) {
  if (!(await isWellFormed(repository, name))) {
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

export async function requireRef(repository: Repository, kind: Ref['kind'], name: string): Promise<Ref> {
  const ref = (await listRefs(repository)).find(
    (candidate) => candidate.kind === kind && candidate.name === name,
  );
  if (ref) return ref;
  throw new Refusal('not_found', msg`${name} no longer exists.`, msg`Pick another from the list.`);
}
