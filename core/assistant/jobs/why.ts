import { parseCitation } from '../../schemas/citation';
import { msg } from '../../schemas/message';
import type { CommitResult, DiffHunk, DiffResult, ReadFileResult } from '../../schemas/reading';
import { shortenDiff } from '../context/budget';
import { keepCommit, readDiff, withHunks } from '../context/changes';
import type { Briefing, Reading } from '../context/context-builder';
import { keepSelectedLines } from '../context/gather';
import { describeCommit } from '../explain/from-git';
import { diffBlock } from '../explain/markdown';
import { overlaps } from '../subject';
import type { JobOf, Paragraph, Steps } from './job';

interface Blamed {
  lines: { line: number; commit: string | null; path?: string; originalLine?: number }[];
}

interface Origin {
  commit: Reading<CommitResult>;
  /** The hunks that wrote the lines. */
  diff: Reading<DiffResult> | null;
  /** Where the first of them stood in that commit. */
  line: number;
}

const most = { commits: 3, rowsAround: 5 };

async function readOrigin(
  briefing: Briefing,
  rev: string,
  lines: Blamed['lines'],
  pathNow: string,
): Promise<Origin> {
  const commit = await briefing.need<CommitResult>('get_commit', { rev });
  const then = lines.map(({ line, originalLine = line }) => originalLine);
  const wrote = ({ citation }: DiffHunk) => {
    const cited = parseCitation(citation ?? '');
    return then.some((line) => overlaps(cited, { startLine: line, endLine: line }));
  };
  const diff = withHunks(await readDiff(briefing, { rev, path: lines[0]?.path ?? pathNow }), wrote);
  return { commit, diff, line: then[0] ?? 1 };
}

/** The blame, then the commits that wrote most of the lines, then their diffs of those lines. */
async function readOrigins(briefing: Briefing, { path, rev, lines: range }: JobOf<'why'>) {
  const blame = await briefing.need<Blamed>('get_blame', { path, rev, ...range });
  briefing.keep(blame, { share: 0.15 });
  const byCommit = Map.groupBy(blame.result.lines, ({ commit }) => commit);
  const hasUncommitted = byCommit.delete(null);
  const origins: Origin[] = [];
  for (const [id, lines] of [...byCommit]
    .sort(([, one], [, other]) => other.length - one.length)
    .slice(0, most.commits)) {
    const origin = await readOrigin(briefing, id ?? '', lines, path);
    keepCommit(briefing, origin.commit, 0.25);
    briefing.keep(origin.diff, { share: 0.5, shorten: shortenDiff() });
    origins.push(origin);
  }
  return { origins, hasUncommitted, commitsLeft: byCommit.size - origins.length };
}

function quoteAround({ text, citation }: DiffHunk, line: number): Paragraph[] {
  const rows = text.trimEnd().split(/\r?\n/).slice(1);
  const newRows = rows.flatMap((row, index) => (/^[+ ]/.test(row) ? index : []));
  const at = newRows[line - (parseCitation(citation ?? '')?.startLine ?? line)] ?? 0;
  return [
    citation,
    diffBlock(rows.slice(Math.max(0, at - most.rowsAround), at + most.rowsAround + 1)).join('\n'),
  ];
}

export function why(job: JobOf<'why'>): Steps {
  const { path, rev, lines } = job;
  return {
    task: `Say why these lines are here: ${JSON.stringify({ path, rev, ...lines })}. Go from their blame to the commit's message and its diff: who wrote them and when, what they replaced, and for what purpose. Keep what the commit says apart from what you infer. If it only moved or reformatted them, blame its parent and go on.`,

    async gather(briefing) {
      await keepSelectedLines(briefing, { ...job, kind: 'file' }, 0.25);
      await readOrigins(briefing, job);
    },

    async describe(briefing, answering) {
      const { translate } = answering;
      const now = await briefing.need<ReadFileResult>('read_file', { path, rev, ...lines });
      briefing.keep(now);
      const { origins, hasUncommitted, commitsLeft } = await readOrigins(briefing, job);
      const cited = now.result.citation ?? '';
      if (origins.length === 0) return [translate(msg`${cited} is not committed yet, so it has no history.`)];
      return [
        translate(msg`${cited} was last changed by:`),
        ...origins.flatMap(({ commit, diff, line }) => {
          const hunk = diff?.result.files[0]?.hunks[0];
          return [...describeCommit(commit.result, answering), ...(hunk ? quoteAround(hunk, line) : [])];
        }),
        commitsLeft > 0 && translate(msg`Commits not listed here: ${commitsLeft}`),
        hasUncommitted && translate(msg`Some of these lines are not committed yet.`),
      ];
    },
  };
}
