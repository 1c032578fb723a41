import type { Repository } from '../git/repository';
import { fileTypeOf } from '../graph/parse/file-type';
import { type RepositoryContext, readRepositoryState } from '../journal/repository-state';
import { type Absorbable, type AbsorbRequest, findAbsorbable } from '../plans/operations/absorbable';
import { findCommitsTouching, readLineHistory } from '../rewrite/line-changes';
import { type Message, msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import type { Absorption, Placement } from '../schemas/rewrite';
import { type SuggestionOptions, withLinks } from './links';

type Choice = Pick<Placement, 'commit' | 'reason'>;

/** Places the hunks that their position does not. Such a hunk touches no commit's lines, so it cannot conflict. */
async function placeByGraph(
  { repository, state, signal }: RepositoryContext,
  { hunks, commits, changed, history }: Absorbable,
  choices: Choice[],
  options: SuggestionOptions,
): Promise<void> {
  const change = { from: state.head.commit ?? '', to: changed, findsMended: true };
  const pieces = hunks.map((hunk) => ({ ...hunk, path: hunk.file.path, oldPath: hunk.file.path }));
  const linked = await withLinks(repository, change, pieces, options);
  const ids = commits.map(({ id }) => id);
  const mendedPaths = [...new Set(linked.flatMap(({ mends }) => mends.map(({ path }) => path)))];
  const ofMended =
    mendedPaths.length > 0 ? await readLineHistory(repository, ids, mendedPaths, signal) : history;
  const oldestOf = (among: readonly (string | null | undefined)[]) =>
    ids.findLast((id) => among.includes(id));
  const isOpen = (index: number) =>
    !choices[index]?.commit && (hunks[index]?.hunk || !hunks[index]?.file.from);

  for (const [index, { path, enclosing, mends }] of linked.entries()) {
    if (!isOpen(index)) continue;
    const broken = oldestOf(
      mends.map(
        ({ path, line }) => findCommitsTouching(ofMended, path, { start: line, end: line + 1 }, 'inside')[0],
      ),
    );
    const [only, another] = enclosing ? findCommitsTouching(history, path, enclosing, 'inside') : [];
    if (broken) choices[index] = { commit: broken, reason: 'needed' };
    else if (only && !another) choices[index] = { commit: only, reason: 'function' };
  }
  // What a placed hunk needs goes into the oldest commit that needs it, and may need more in its turn.
  const waiting = new Set(linked.keys().filter((index) => choices[index]?.commit));
  for (const index of waiting) {
    waiting.delete(index);
    for (const needed of linked[index]?.needs ?? []) {
      const commit = oldestOf([choices[index]?.commit, choices[needed]?.commit]);
      if (!commit || commit === choices[needed]?.commit) continue;
      if (!isOpen(needed) && choices[needed]?.reason !== 'needed') continue;
      choices[needed] = { commit, reason: 'needed' };
      waiting.add(needed);
    }
  }
}

/** Says where each uncommitted hunk belongs, by its position or else by the code graph. */
export async function suggestPlacements(
  repository: Repository,
  request: AbsorbRequest,
  options: SuggestionOptions,
): Promise<Absorption> {
  const { signal } = options;
  const context = { repository, state: await readRepositoryState(repository, signal), signal };
  const found = await findAbsorbable(context, request);
  const { isStaged, commits, hunks } = found;
  const choices = hunks.map(({ commit }): Choice => ({ commit, reason: commit ? 'lines' : null }));
  const notChecked: Message[] = [];
  if (commits.length > 0 && hunks.some(({ commit, file }) => !commit && fileTypeOf(file.path))) {
    await placeByGraph(context, found, choices, options).catch((error) => {
      signal?.throwIfAborted();
      notChecked.push(msg`The code graph placed no hunk: ${Refusal.from(error).toJSON().message}`);
    });
  }
  return {
    ...{ isStaged, commits, notChecked },
    hunks: hunks.map(({ file, hunk, old }, index) => {
      const textOf = (side: 'removed' | 'added') =>
        (hunk?.lines ?? []).flatMap(({ kind, bytes }) =>
          kind === side ? bytes.toString().replace(/\r?\n$/, '') : [],
        );
      const place = { path: file.path, line: old.start, removed: textOf('removed'), added: textOf('added') };
      return { ...place, commit: null, reason: null, ...choices[index] };
    }),
  };
}
