import { configValue, isOff } from '../../git/config';
import { mergeBase } from '../../git/merge-base';
import { resolveCommit } from '../../git/rev-parse';
import { requireCommit, requireSettled } from '../../journal/preconditions';
import { msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import { singleCommand } from '../commands';
import {
  headLabel,
  movingHead,
  type OperationOf,
  type Rehearsal,
  revisionLabel,
  type Stage,
} from '../rehearsal';
import { Simulation } from '../simulation/simulation';

type FastForward = '--ff' | '--no-ff' | '--ff-only';

function configuredFastForward({ now }: Stage): FastForward {
  const value = configValue(now.config, 'merge.ff');
  return value === 'only' ? '--ff-only' : isOff(value) ? '--no-ff' : '--ff';
}

export async function rehearseMerge(
  stage: Stage,
  { source, message }: Pick<OperationOf<'merge'>, 'source'> & { message?: string },
  fastForward = configuredFastForward(stage),
): Promise<Rehearsal> {
  const { repository, now, signal } = stage;
  const head = requireCommit(now);
  requireSettled(now);
  const commit = await resolveCommit(repository, source, signal);
  const [branch, label] = [headLabel(now), revisionLabel(source)];
  const base = await mergeBase(repository, head, commit, signal);
  if (!base) {
    throw new Refusal(
      'invalid_state',
      msg`${branch} and ${label} have no history in common.`,
      msg`Check the name, or fetch the rest of a shallow clone.`,
    );
  }
  const forwards = base === head && fastForward !== '--no-ff';
  if (fastForward === '--ff-only' && base !== head && base !== commit) {
    throw new Refusal(
      'invalid_state',
      msg`${branch} cannot be fast-forwarded: it has commits that ${label} lacks.`,
      msg`Rebase it, or allow a merge commit.`,
    );
  }

  const simulation = await Simulation.start(stage, head, { replays: forwards ? [commit] : [] });
  if (forwards) simulation.moveTo(simulation.commit(commit));
  else if (base !== commit) {
    simulation.record(await simulation.merge(commit, commit), [head, commit], {
      message: `Merge ${label} into ${branch}`,
    });
  }
  return {
    summary: forwards ? msg`Fast-forward ${branch} to ${label}` : msg`Merge ${label} into ${branch}`,
    // By name, which Git puts in the message and the conflict markers.
    ...singleCommand([
      'merge',
      fastForward,
      '--commit',
      '--no-squash',
      '--no-edit',
      '--no-autostash',
      ...(message ? ['--no-log', '--message', message] : []),
      source,
    ]),
    ...movingHead(now, simulation.tip.id),
    ...(await simulation.finish()),
    dependsOn: commit,
    carries: forwards || base === commit ? 'in-the-way' : 'all',
    pause: { in: 'merge' },
    warnings: base === commit ? [msg`${branch} already has all of ${label}, so nothing changes.`] : [],
  };
}
