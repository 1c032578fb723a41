import { refLabel } from '../schemas/git';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import type { WriteLock } from './lock';
import { withoutProgress } from './progress';
import { redactUrls } from './redact';
import { findRemote } from './remote';
import type { GitFolder } from './repository';
import { type GitResult, readText, writeGit } from './run';
import { runTransport, type TransportOptions } from './transport';

export interface Push {
  remote: string;
  /** An object id or a full ref name. `null` deletes the destination. */
  source: string | null;
  /** The full name on the remote, such as `refs/heads/main`. */
  destination: string;
  /** Forces the push, but only while the destination is at exactly this id; for `null`, absent. */
  lease?: string | null | undefined;
  /** A local branch, by its short name, that follows the destination once the push is done. */
  setUpstream?: string | undefined;
}

const fullRef = /^refs\/[^\0- :*]+$/;
const objectId = /^[0-9a-f]+$/;

function rejection({ remote, destination }: Push, summary: string, output: string): Refusal {
  const name = refLabel(destination);
  if (summary.includes('(stale info)')) {
    return new Refusal(
      'push_rejected',
      msg`${name} on ${remote} is not what you last saw, or is gone, so nothing was changed there.`,
      msg`Fetch, look at what arrived, and then decide again.`,
      output,
    );
  }
  if (summary.includes('(already exists)')) {
    return new Refusal(
      'push_rejected',
      msg`${remote} already has a different tag named ${name}.`,
      msg`Give yours another name, or delete the remote's first.`,
      output,
    );
  }
  if (summary.startsWith('[rejected]')) {
    return new Refusal(
      'push_rejected',
      msg`The push was rejected: ${name} on ${remote} has commits that you do not have.`,
      msg`Pull them first, then push again.`,
      output,
    );
  }
  return new Refusal(
    'push_rejected',
    msg`${remote} declined the push to ${name}: ${/\((.*)\)$/.exec(summary)?.[1] ?? summary}.`,
    msg`Read the server's reply. If the branch is protected, push to another and open a pull request.`,
    output,
  );
}

function explainPush(push: Push, { code, stdout, stderr }: GitResult): Refusal | undefined {
  const output = withoutProgress(stderr);
  const summary = /^!\t[^\t]*\t(\[(?:remote )?rejected\].*)$/m.exec(stdout.toString())?.[1];
  if (summary) return rejection(push, summary, output);
  // Git does not name the hook. It is what is left when a push fails with no word from Git on why.
  const gitGaveReason = /^(?:error: (?:RPC failed|src refspec)|fatal: the remote end hung up)/m.test(output);
  if (code !== 1 || gitGaveReason || /^!\t/m.test(stdout.toString())) return undefined;
  return new Refusal(
    'hook_failed',
    msg`The pre-push hook stopped the push.`,
    msg`Mend what its output names, and push again.`,
    `${redactUrls(stdout.toString())}${output}`,
  );
}

/** Pushes one ref. Gives what the server and hooks printed, such as a link for a pull request. */
export async function pushRef(
  lock: WriteLock<GitFolder>,
  push: Push,
  options: TransportOptions = {},
): Promise<string> {
  const { remote, source, destination, lease, setUpstream } = push;
  const refspec = `${source ?? ''}:${destination}`;
  if (!fullRef.test(destination) || (source !== null && !fullRef.test(source) && !objectId.test(source))) {
    throw new Refusal(
      'invalid_argument',
      msg`${refspec} cannot be pushed.`,
      msg`Check the name, and try again.`,
    );
  }
  await findRemote(lock.repository, remote);
  const force = lease === undefined ? [] : [`--force-with-lease=${destination}:${lease ?? ''}`];
  const { stderr } = await runTransport(
    lock,
    ['push', '--porcelain', '--progress', ...force, '--', remote, refspec],
    { ...options, config: { [`remote.${remote}.mirror`]: 'false', 'advice.pushUpdateRejected': 'false' } },
    (result) => explainPush(push, result),
  );
  // Git's own --set-upstream does nothing when the source is a commit id.
  if (setUpstream !== undefined) {
    await writeGit(lock, ['config', '--replace-all', '--', `branch.${setUpstream}.remote`, remote]);
    await writeGit(lock, ['config', '--replace-all', '--', `branch.${setUpstream}.merge`, destination]);
  }
  return withoutProgress(stderr);
}

/** Deletes a branch or tag on a remote, if it still leads to this commit. Gives the id that it had. */
export async function deleteRemoteRef(
  lock: WriteLock<GitFolder>,
  { remote, ref, commit }: { remote: string; ref: string; commit: string },
  options: TransportOptions,
): Promise<string> {
  // An annotated tag has an id of its own, and the lease must name that.
  const args = ['for-each-ref', `--points-at=${commit}`, '--format=%(objectname) %(refname)', '--', ref];
  const local = (await readText(lock.repository, args)).split('\n').find((line) => line.endsWith(` ${ref}`));
  const lease = local?.split(' ')[0] ?? commit;
  await pushRef(lock, { remote, source: null, destination: ref, lease }, options);
  return lease;
}
