import { fullName, type ReviewResult } from '../../schemas/graph';
import { msg } from '../../schemas/message';
import { parentFolder } from '../../schemas/paths';
import type { DiffResult } from '../../schemas/reading';
import { shortenDiff } from '../context/budget';
import { readDiff } from '../context/changes';
import type { Briefing } from '../context/context-builder';
import { code, literal } from '../explain/markdown';
import type { Steps } from './job';
import { nothingChanged } from './review';

const most = { subjects: 12, names: 3 };

async function readWork(briefing: Briefing) {
  const diff = await readDiff(briefing, {});
  if (diff.result.totalFiles === 0) throw nothingChanged();
  return { diff, review: await briefing.glance<ReviewResult>('review_changes', {}) };
}

/** Files stay together when a changed symbol in one is used or tested in another. The rest go by folder. */
function groupFiles(paths: readonly string[], symbols: ReviewResult['symbols']): string[][] {
  const groups = new Map(paths.map((path) => [path, [path]]));
  for (const { path, before, callers, tests } of symbols) {
    for (const other of [...callers, ...tests, ...(before ? [before] : [])]) {
      const joined = [...new Set([path, other.path].flatMap((one) => groups.get(one) ?? []))];
      for (const member of joined) groups.set(member, joined);
    }
  }
  const { linked = [], alone = [] } = Object.groupBy(new Set(groups.values()), (group) =>
    group.length > 1 ? 'linked' : 'alone',
  );
  return [...linked, ...Map.groupBy(alone.flat(), parentFolder).values()];
}

function proposeCommits({ files, withheld }: DiffResult, symbols: ReviewResult['symbols']) {
  // What may hold a secret is for the person to commit.
  const unread = withheld.filter(({ reason }) => reason === 'binary' || reason === 'too_large');
  const paths = [...files, ...unread].map(({ path }) => path);
  return groupFiles(paths, symbols).map((group) => {
    const own = files.filter(({ path }) => group.includes(path));
    const changed = symbols.filter(({ path, isTest }) => group.includes(path) && !isTest).map(fullName);
    const names = [...new Set(changed.length > 0 ? changed : group)];
    const all = (...statuses: string[]) =>
      own.length === group.length && own.every(({ status }) => statuses.includes(status));
    const verb = all('added', 'untracked') ? 'Add' : all('deleted') ? 'Remove' : 'Update';
    const rest = names.length > most.names ? ` and ${names.length - most.names} more` : '';
    return {
      message: `${verb} ${names.slice(0, most.names).join(', ')}${rest}`,
      paths: [...group, ...own.flatMap(({ status, oldPath }) => (status === 'renamed' && oldPath) || [])],
    };
  });
}

export const split: Steps = {
  task: `Split the uncommitted changes, which get_diff returns for {}, into commits that each do one thing, in an order in which each works without those after it. Keep a change together with its callers and tests. Read any hunk that you were not shown. Then call propose_plan once, with a "commit" operation: name a file in "paths" when all of it belongs to one commit, and otherwise give its hunks' ids in "hunks". Use every hunk exactly once, and leave out withheld secrets. Write the messages in the style and language of the recent ones. Then say in a line each why the commits are apart, and name anything left out.`,

  async gather(briefing) {
    const { diff, review } = await readWork(briefing);
    const history = await briefing.glance<{ commits: { subject: string }[] }>('get_history', {
      limit: most.subjects,
    });
    const commits = history?.result.commits.map(({ subject }) => ({ subject }));
    briefing.keep(history && { ...history, result: { commits } }, { share: 0.1 });
    briefing.keep(diff, { share: 0.85, shorten: shortenDiff() });
    briefing.keep(review);
  },

  async describe(briefing, { writer, signal, translate }) {
    const { diff, review } = await readWork(briefing);
    briefing.keep(diff);
    briefing.keep(review);
    const commits = proposeCommits(diff.result, review?.result.symbols ?? []);
    const taken = new Set(commits.flatMap(({ paths }) => paths));
    const { files, withheld, totalFiles } = diff.result;
    const left = totalFiles - [...files, ...withheld].filter(({ path }) => taken.has(path)).length;
    if (commits.length > 0)
      await writer.read('propose_plan', { operation: { kind: 'commit', commits } }, signal);
    return [
      translate(
        msg`Whole files are grouped by the calls and tests that link them, then by folder. The messages only name what changed.`,
      ),
      commits
        .map(
          ({ message, paths }, index) => `${index + 1}. ${literal(message)}: ${paths.map(code).join(', ')}`,
        )
        .join('\n'),
      left > 0 && translate(msg`Files left out, as they were withheld or not reached: ${left}`),
    ];
  },
};
