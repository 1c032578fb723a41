import type { Commit } from '../../schemas/git';
import type { ReviewResult } from '../../schemas/graph';
import { msg } from '../../schemas/message';
import type { CommitResult, ReadFileResult } from '../../schemas/reading';
import { keepChanges, keepCommit } from '../context/changes';
import type { Briefing } from '../context/context-builder';
import { whatHappened } from '../explain/describe-review';
import { literal } from '../explain/markdown';
import { type JobOf, type Steps, section } from './job';

const most = { searched: 1000, commits: 50, messages: 8, symbols: 12 };
const templates = [
  '.github/pull_request_template.md',
  '.github/PULL_REQUEST_TEMPLATE.md',
  'docs/pull_request_template.md',
  'PULL_REQUEST_TEMPLATE.md',
];

/** The branch's own commits, oldest first, without its merges. */
async function readCommits(briefing: Briefing, { from, to }: JobOf<'describe'>): Promise<Commit[]> {
  const history = await briefing.need<{ commits: Commit[] }>('get_history', {
    rev: to,
    limit: most.searched,
  });
  const parentsOf = new Map(history.result.commits.map(({ id, parents }) => [id, parents]));
  const inBase = new Set([from]);
  for (const id of inBase) for (const parent of parentsOf.get(id) ?? []) inBase.add(parent);
  const own = history.result.commits.filter(({ id, parents }) => !inBase.has(id) && parents.length < 2);
  const commits = own.slice(0, most.commits).map(({ subject, author }) => ({ subject, author }));
  briefing.keep({ ...history, result: { commits, totalOnBranch: own.length } }, { share: 0.15 });
  return own.toReversed();
}

/** `feature/retry-uploads` is about "Retry uploads". */
function titleOf(branch: string): string {
  return branch
    .replace(/^.*\//, '')
    .replace(/[-_]+/g, ' ')
    .replace(/^./, (first) => first.toUpperCase());
}

export function describeBranch(job: JobOf<'describe'>): Steps {
  const { branch, from, to } = job;
  return {
    task: `Write a pull request for the branch ${JSON.stringify(branch)}, whose changes get_diff returns for ${JSON.stringify({ from, to })}. Your whole reply is copied into the form: a heading with the title, then why, what changed, what a reviewer should look at, and which tests cover it. Follow the repository's template if there is one. Invent no issue number, reason or test result, and add no remark of your own before or after it.`,

    async gather(briefing) {
      const commits = await readCommits(briefing, job);
      for (const path of templates) {
        await briefing.keepLines(await briefing.glance<ReadFileResult>('read_file', { path, rev: to }), 0.15);
      }
      for (const { id } of commits.slice(0, most.messages)) {
        const commit = await briefing.need<CommitResult>('get_commit', { rev: id });
        if (commit.result.message.trim() !== commit.result.subject) keepCommit(briefing, commit, 0.08);
      }
      await keepChanges(briefing, { kind: 'compare', from, to }, 1);
    },

    async describe(briefing, { translate }) {
      const commits = await readCommits(briefing, job);
      const review = await briefing.glance<ReviewResult>('review_changes', { from, to });
      briefing.keep(review);
      const { symbols = [], risks = [], totalSymbols = 0 } = review?.result ?? {};
      const more = (count: number) => count > 0 && translate(msg`Not listed here: ${count}`);
      return [
        `### ${literal((commits.length === 1 && commits[0]?.subject) || titleOf(branch))}`,
        section(translate(msg`Commits`), [
          ...commits.slice(0, most.commits).map(({ subject }) => literal(subject)),
          more(commits.length - most.commits),
        ]),
        section(translate(msg`What changed`), [
          ...symbols
            .slice(0, most.symbols)
            .map((symbol) => `${translate(whatHappened(symbol))} ${symbol.citation}`),
          more(totalSymbols - most.symbols),
        ]),
        section(
          translate(msg`Risks`),
          risks.map(({ message, citation }) => `${literal(translate(message))} ${citation}`),
        ),
      ];
    },
  };
}
