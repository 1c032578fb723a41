import { msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import { needsGit } from '../missing';
import type { GitFolder } from '../repository';

/** The refusal for a write, if Git is missing or an untrusted program makes the repository read-only. */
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

/** The refusal for contacting a remote, if the repository names any untrusted program. */
export function whyOffline({ untrusted }: GitFolder): Refusal | undefined {
  if (untrusted.length === 0) return undefined;
  const keys = untrusted.map(({ key }) => key).join(', ');
  return new Refusal(
    'untrusted',
    msg`This repository's own configuration names programs that you have not trusted: ${keys}.`,
    msg`Review them in the window, or with "gitmanager trust". Until then no remote is contacted.`,
  );
}
