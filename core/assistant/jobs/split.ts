import { fullName, type ReviewResult } from '../../schemas/graph';
import { msg } from '../../schemas/message';
import { parentFolder } from '../../schemas/paths';
import type { DiffResult } from '../../schemas/reading';
import { readDiff } from '../context/changes';
import type { ContextBuilder } from '../context/context-builder';
import { escapeMarkdown, inlineCode } from '../explain/markdown';
import { shortenDiff } from '../results/shorten';
import type { JobSteps } from './job';
import { nothingChanged } from './review';

const limits = { subjects: 12, names: 3 };

async function readWork(builder: ContextBuilder) {
  const diff = await readDiff(builder, {});
  if (diff.result.totalFiles === 0) throw nothingChanged();
  return { diff, review: await builder.tryFetch<ReviewResult>('review_changes', {}) };
}

/**
 * Groups files into commits. Two files stay together if a changed symbol in one is used or tested in the
 * other. The rest are grouped by folder.
 */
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
  // Files that may contain secrets are left for the user to commit.
  const unread = withheld.filter(({ reason }) => reason === 'binary' || reason === 'too_large');
  const paths = [...files, ...unread].map(({ path }) => path);
  return groupFiles(paths, symbols).map((group) => {
    const own = files.filter(({ path }) => group.includes(path));
    const changed = symbols.filter(({ path, isTest }) => group.includes(path) && !isTest).map(fullName);
    const names = [...new Set(changed.length > 0 ? changed : group)];
    const all = (...statuses: string[]) =>
      own.length === group.length && own.every(({ status }) => statuses.includes(status));
    const verb = all('added', 'untracked') ? 'Add' : all('deleted') ? 'Remove' : 'Update';
    const rest = names.length > limits.names ? ` and ${names.length - limits.names} more` : '';
    return {
      message: `${verb} ${names.slice(0, limits.names).join(', ')}${rest}`,
      paths: [...group, ...own.flatMap(({ status, oldPath }) => (status === 'renamed' && oldPath) || [])],
    };
  });
}

export const split: JobSteps = {
  task: `Split the uncommitted changes, which get_diff returns for {}, into commits that each do one thing, in an order in which each works without those after it. Keep a change together with its callers and tests. Read any hunk that you were not shown. Then call propose_plan once, with a "commit" operation: name a file in "paths" when all of it belongs to one commit, and otherwise give its hunks' ids in "hunks". Use every hunk exactly once, and leave out withheld secrets. Write the messages in the style and language of the recent ones. Then say in a line each why the commits are apart, and name anything left out.`,
  tools: ['get_diff', 'propose_plan'],

  async gather(builder) {
    const { diff, review } = await readWork(builder);
    const history = await builder.tryFetch<{ commits: { subject: string }[] }>('get_history', {
      limit: limits.subjects,
    });
    const commits = history?.result.commits.map(({ subject }) => ({ subject }));
    builder.keep(history && { ...history, result: { commits } }, { share: 0.1 });
    builder.keep(diff, { share: 0.85, shorten: shortenDiff([], true) });
    builder.keep(review);
  },

  async describe(builder, { writer, signal, translate }) {
    const { diff, review } = await readWork(builder);
    builder.keep(diff);
    builder.keep(review);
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
          ({ message, paths }, index) =>
            `${index + 1}. ${escapeMarkdown(message)}: ${paths.map(inlineCode).join(', ')}`,
        )
        .join('\n'),
      left > 0 && translate(msg`Files left out, as they were withheld or not reached: ${left}`),
    ];
  },
};
