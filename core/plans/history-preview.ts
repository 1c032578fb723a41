import { describeCommits } from '../git/commands/log';
import { findMergeBase } from '../git/commands/merge-base';
import { distinctIds, listCommitIds } from '../git/commands/rev-list';
import { type RepositoryContext, remoteTrackingTips } from '../journal/repository-state';
import type { Head } from '../journal/stored-state';
import { type Commit, refLabel } from '../schemas/git';
import { msg } from '../schemas/message';
import type { GraphCommit, OutlineEntry, Preview } from '../schemas/plan';
import { warnOfRefsLeftBehind } from './left-behind';
import { abridge, commitItem } from './names';
import { headLabel, type Rehearsal } from './rehearsal';

export type HistoryPreview = Pick<
  Preview,
  'droppedCommits' | 'rewrittenCommits' | 'publishedCommits' | 'commits' | 'graph' | 'outline' | 'warnings'
>;

const mostDrawn = 60;
const mostIncomingDrawn = 8;
const mostSharedDrawn = 3;
const mostDescribed = 200;

function labelsAt(refs: ReadonlyMap<string, string | null>, head: Head): Map<string, string[]> {
  const labels = new Map<string, string[]>(head.commit && !head.ref ? [[head.commit, ['HEAD']]] : []);
  for (const [name, id] of refs) {
    if (id && !name.startsWith('refs/tags/')) labels.set(id, [...(labels.get(id) ?? []), refLabel(name)]);
  }
  return labels;
}

/**
 * Lists the commits that leave the moved refs and those that arrive, and which of the former are lost or published.
 */
async function compareTips({ repository, state, signal }: RepositoryContext, rehearsal: Rehearsal) {
  const { head = state.head, refs = new Map<string, string | null>() } = rehearsal;
  const moved = [...refs].filter(([name]) => state.refs.has(name));
  const tipsNow = distinctIds([
    ...moved.map(([name]) => state.refs.get(name)),
    rehearsal.head && !state.head.ref ? state.head.commit : null,
  ]);
  const followsHead = rehearsal.head !== undefined || moved.some(([, id]) => id === null);
  const tipsAfter = distinctIds([...moved.map(([, id]) => id), followsHead ? head.commit : null]);
  const list = (tips: string[], without: string[]) => listCommitIds(repository, { tips, without }, signal);

  const created = distinctIds(
    [...refs].map(([name, id]) => (rehearsal.simulated && !state.refs.has(name) ? id : null)),
  );

  const [leaving, arriving] = await Promise.all([
    list(tipsNow, tipsAfter),
    tipsNow.length > 0 ? list([...tipsAfter, ...created], tipsNow) : [],
  ]);
  if (leaving.length === 0) return { tipsNow, tipsAfter, leaving, arriving, unreachable: [], published: [] };
  const staying = [...state.refs].filter(([name]) => !refs.has(name)).map(([, id]) => id);
  const remote = remoteTrackingTips(state);
  const [unreachable, unpushed] = await Promise.all([
    list(tipsNow, [...tipsAfter, ...created, ...staying]),
    remote.length > 0 ? list(tipsNow, [...tipsAfter, ...remote]) : leaving,
  ]);
  const rewritesBranch = moved.some(([, id]) => id !== null) || (!head.ref && !!rehearsal.simulated);
  // Everything that a forced push removes was published, so saying so would list each commit twice.
  const published =
    rewritesBranch && !rehearsal.forcePush ? [...new Set(leaving).difference(new Set(unpushed))] : [];
  return { tipsNow, tipsAfter, leaving, arriving, unreachable, published };
}

/** Describes the existing commits that join or leave the current branch. Only those in the graph are named. */
function outlineMoves(
  branch: string,
  gained: string[],
  lost: string[],
  commits: ReadonlyMap<string, Commit>,
) {
  const items = (ids: string[]) => {
    const known = ids
      .flatMap((id) => commits.get(id) ?? [])
      .map(({ id, subject }) => commitItem(id, subject));
    return abridge(known, mostDrawn, ids.length);
  };
  const entries: OutlineEntry[] = [
    {
      text:
        lost.length === 1 ? msg`Take 1 commit off ${branch}` : msg`Take ${lost.length} commits off ${branch}`,
      items: items(lost),
    },
    {
      text:
        gained.length === 1
          ? msg`Bring 1 commit into ${branch}`
          : msg`Bring ${gained.length} commits into ${branch}`,
      items: items(gained),
    },
  ];
  return entries.filter((entry) => entry.items.length > 0);
}

/**
 * Computes the part of a card that is about commits: the graph before and after, and what is dropped or rewritten.
 */
export async function previewHistory(
  context: RepositoryContext,
  rehearsal: Rehearsal,
): Promise<HistoryPreview> {
  const { repository, state, signal } = context;
  const { tipsNow, tipsAfter, leaving, arriving, unreachable, published } = await compareTips(
    context,
    rehearsal,
  );
  const {
    copied = rehearsal.forcePush?.copied ?? new Set(),
    fates = new Map(),
    conflict,
    mergeSteps = [],
  } = rehearsal.simulated ?? {};
  const droppedCommits = unreachable.filter((id) => !copied.has(id));
  const made = arriving.filter((id) => fates.has(id));
  const existing = arriving.filter((id) => !fates.has(id));
  const drawn = new Set([
    ...leaving.slice(0, mostDrawn),
    ...made.slice(0, mostDrawn),
    ...existing.slice(0, mostIncomingDrawn),
  ]);
  const named = [
    ...droppedCommits.slice(0, mostDescribed),
    ...published.slice(0, mostDescribed),
    ...(conflict ? [conflict.commit] : []),
    ...mergeSteps.slice(0, mostDescribed).flatMap(({ commit }) => commit ?? []),
  ];

  // A switch moves HEAD but not the branch.
  const movesBranch =
    rehearsal.head?.ref === state.head.ref && (state.head.ref !== null || !!rehearsal.simulated);
  const [details, warnings] = await Promise.all([
    describeCommits(repository, [...drawn.union(new Set(named))], signal),
    warnOfRefsLeftBehind(context, rehearsal, movesBranch || rehearsal.otherBranch ? leaving : []),
  ]);
  const commits = new Map(details.map((commit) => [commit.id, commit]));
  const unshared = new Set([...leaving, ...arriving]);
  const below = new Set([...drawn].flatMap((id) => commits.get(id)?.parents ?? [])).difference(unshared);
  const truncated = drawn.size < unshared.size;
  const [tipNow, tipAfter] = [tipsNow[0], tipsAfter[0]];
  const base =
    truncated && tipNow && tipAfter ? await findMergeBase(repository, tipNow, tipAfter, signal) : null;
  const nearest = [...below].filter((id) => id !== base).slice(0, mostSharedDrawn);
  const shared = await describeCommits(repository, distinctIds([...nearest, base]), signal);
  const age = ({ id, date }: Commit) => (id === base ? 0 : Date.parse(date));
  shared.sort((one, other) => age(other) - age(one));

  const dropped = new Set(droppedCommits);
  const draw = (ids: string[], labels: Map<string, string[]>): GraphCommit[] => {
    const own: Commit[] = ids.flatMap((id) => (drawn.has(id) && commits.get(id)) || []);
    return [...own, ...shared].map((commit) => {
      const { id } = commit;
      const fate = dropped.has(id) ? 'dropped' : copied.has(id) && unshared.has(id) ? 'rewritten' : 'kept';
      return { ...commit, refs: labels.get(id) ?? [], fate: fates.get(id) ?? fate };
    });
  };
  return {
    // A rebase has its own outline of the commits that leave.
    outline: movesBranch
      ? outlineMoves(headLabel(state), existing, rehearsal.simulated ? [] : leaving, commits)
      : [],
    warnings,
    droppedCommits,
    rewrittenCommits: leaving.filter((id) => copied.has(id)),
    publishedCommits: published,
    commits: Object.fromEntries([...commits].filter(([id]) => !fates.has(id))),
    graph: {
      now: draw([...leaving, ...existing], labelsAt(state.refs, state.head)),
      after: draw(
        arriving,
        labelsAt(new Map([...state.refs, ...(rehearsal.refs ?? [])]), rehearsal.head ?? state.head),
      ),
      truncated,
    },
  };
}
