import { msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import { needsGit } from '../missing';
import type { GitFolder } from '../repository';

/** Why the repository may only be read, if that is so. */
export function whyReadOnly({ untrusted, withoutGit }: GitFolder): Refusal | undefined {
  if (withoutGit) return needsGit(withoutGit);
  const keys = new Set(untrusted.filter(({ runsOn }) => runsOn === 'read').map(({ key }) => key));
  if (keys.size === 0) return undefined;
  return new Refusal(
    'untrusted',
    msg`This repository's own configuration names programs that you have not trusted: ${[...keys].join(', ')}.`,
    msg`Review them in the window, or with "gitmanager trust". Until then the repository is read-only.`,
  );
}

/** Why no remote may be contacted, if that is so. */
export function whyOffline({ untrusted }: GitFolder): Refusal | undefined {
  if (untrusted.length === 0) return undefined;
  const keys = untrusted.map(({ key }) => key).join(', ');
  return new Refusal(
    'untrusted',
    msg`This repository's own configuration names programs that you have not trusted: ${keys}.`,
    msg`Review them in the window, or with "gitmanager trust". Until then no remote is contacted.`,
  );
}
