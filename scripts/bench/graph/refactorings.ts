import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { posix } from 'node:path';
import type { GraphSymbol } from '../../../core/graph/graph';
import type { SymbolChange } from '../../../core/graph/identity/changes';
import type { LineRange } from '../../../core/graph/identity/edits';
import { queryContext } from '../../../core/graph/index/graph-cache';
import { type Compared, compareSides } from '../../../core/graph/review/compare';
import type { Side } from '../../../core/graph/review/side';
import { fullName } from '../../../core/schemas/graph';
import { openRepository } from '../../../core/settings/trust';
import type { Sandbox } from '../../../testing/sandbox';
import type { Figure, Options } from '../benchmark';
import { cloneOf } from './project';
import { type Label, loadLabelledCommits } from './refactoring-labels';

type Pair = readonly [old: GraphSymbol, now: GraphSymbol];

/** Whether a symbol has this name, and is in a class or a file of the holder's name if the label's holder is one. */
function fits(symbol: GraphSymbol, { name, holder }: Label['old'], isExact: boolean): boolean {
  const holders = [...(symbol.container?.split('.') ?? []), ...posix.basename(symbol.path).split('.')];
  // The oracle lists a Kotlin property's accessors as methods.
  const isAccessor = !symbol.arity && name.toLowerCase().replace(/^[gs]et/, '') === symbol.name.toLowerCase();
  return (symbol.name === name || isAccessor) && (!isExact || holders.includes(holder));
}

/**
 * Scores one commit. A label is found if we pair the same two symbols. Where that only follows from the move of their
 * type, file or constructor, which we list once and the oracle may list for each, the pair is neither right nor false by itself.
 */
function scoreCommit({ changes, identity: { pairs } }: Compared, labels: readonly Label[]) {
  const isClaim = ({ change, old, symbol }: SymbolChange) =>
    change === 'renamed' || (change === 'moved' && !!old && !pairs.isInPlace(old, symbol));
  const claims = new Set(changes.filter(isClaim).map(({ old, symbol }): Pair => [old ?? symbol, symbol]));
  // It has no labels for a test that is named by a sentence, nor for the members of an anonymous class.
  for (const claim of claims) if (/\s|\banonymous\b/.test(claim.map(fullName).join())) claims.delete(claim);
  const carried = pairs.entries().filter(([old, now]) => old.id !== now.id && old.name === now.name);
  const open = new Set(labels);
  const count = claims.size;
  for (const isExact of [true, false]) {
    for (const label of open) {
      const isIt = ([old, now]: Pair) => fits(old, label.old, isExact) && fits(now, label.now, isExact);
      const claim = claims.values().find(isIt);
      if (claim) claims.delete(claim);
      if (claim || carried.some(isIt)) open.delete(label);
    }
  }
  return { right: count - claims.size, wrong: [...claims], missed: [...open] };
}

/** Judges renames and moves against RefactoringMiner's labels. `--repo` is a clone of it, and `--only` names projects. */
export async function* followingRefactorings(
  sandbox: Sandbox,
  { repo, only, mistakes }: Options,
): AsyncGenerator<Figure> {
  if (!repo) return;
  const { project, commits } = loadLabelledCommits(sandbox, repo);
  const context = queryContext(await openRepository(project.root));
  const chosen = commits.filter((one) => !only || only.split(',').includes(one.project));
  const lines: string[] = [];
  for (const [name, own] of Map.groupBy(chosen, (one) => `${one.project} (${one.language})`)) {
    const total = { labels: 0, missed: 0, right: 0, wrong: 0 };
    for (const { sha, from, to, labels } of own) {
      const { right, wrong, missed } = scoreCommit(
        await compareSides(context, { kind: 'commits', from, to }),
        labels,
      );
      total.labels += labels.length;
      total.missed += missed.length;
      total.right += right;
      total.wrong += wrong.length;
      const place = (symbol: GraphSymbol) =>
        `${symbol.kind} ${fullName(symbol)} (${posix.basename(symbol.path)}:${symbol.line})`;
      lines.push(
        ...missed.map(({ description }) => `missed ${sha.slice(0, 8)} ${description}\n`),
        ...wrong.map(([old, now]) => `false ${sha.slice(0, 8)} ${place(old)} to ${place(now)}\n`),
      );
    }
    yield {
      name: `${name}, recall of ${total.labels} labels`,
      value: 100 * (1 - total.missed / total.labels),
      unit: '%',
    };
    yield {
      name: `${name}, precision of ${total.right + total.wrong} findings`,
      value: (100 * total.right) / (total.right + total.wrong),
      unit: '%',
    };
  }
  if (mistakes) writeFileSync(mistakes, lines.join(''));
}

/** Runs the formatter in `--check` on a repository, and counts the symbols that the review folds as formatting. */
export async function* foldingFormatting(
  sandbox: Sandbox,
  { repo, check, mistakes }: Options,
): AsyncGenerator<Figure> {
  if (!repo || !check) return;
  const project = cloneOf(sandbox, repo);
  spawnSync(check, { cwd: project.root, shell: true, stdio: 'ignore' });
  const context = queryContext(await openRepository(project.root));
  const { changes, before, after } = await compareSides(context, { kind: 'unstaged' });
  const edits = changes.filter(({ change }) => change !== 'formatting');
  const quote = (side: Side, path: string, [range]: readonly LineRange[]) =>
    side.sourceOf(path)?.lines[(range?.[0] ?? 0) - 1]?.trim() ?? '';
  const lines = edits.map(
    ({ symbol: { id, path }, editedLines, removedLines }) =>
      `${id}: ${quote(before, path, removedLines)} TO ${quote(after, path, editedLines)}\n`,
  );
  if (mistakes) writeFileSync(mistakes, lines.join(''));
  yield { name: 'Folded as formatting', value: changes.length - edits.length, unit: `of ${changes.length}` };
}
