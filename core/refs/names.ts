import { listRefs } from '../git/commands/for-each-ref';
import type { Repository } from '../git/repository';
import type { Ref } from '../schemas/git';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';

export async function requireRef(repository: Repository, kind: Ref['kind'], name: string): Promise<Ref> {
  const ref = (await listRefs(repository)).find(
    (candidate) => candidate.kind === kind && candidate.name === name,
  );
  if (ref) return ref;
  throw new Refusal('not_found', msg`${name} no longer exists.`, msg`Pick another from the list.`);
}
