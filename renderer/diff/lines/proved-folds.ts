import type { Fold, FoldPart } from '../../../core/schemas/reading-plan';
import { type ChangeBlock, type DiffLine, splitLineEnd } from './layout';

type Proof = { fold: Fold; part: FoldPart };

/** Puts the removed and added lines of each part next to each other, so that the edits between parts pair up too. */
function interleave(
  { removed, added }: ChangeBlock,
  proofOf: (line: DiffLine) => Proof | undefined,
): DiffLine[] {
  const ordered: DiffLine[] = [];
  const firstAdded = new Map(added.map((line, index) => [proofOf(line)?.part, index] as const).reverse());
  let [oldAt, newAt] = [0, 0];
  const takeAdded = (goesOn: (line: DiffLine) => boolean) => {
    for (let line = added[newAt]; line && goesOn(line); line = added[++newAt]) ordered.push(line);
  };
  for (let line = removed[0]; line; line = removed[oldAt]) {
    const part = proofOf(line)?.part;
    const partner = part && firstAdded.get(part);
    takeAdded(() => newAt < (partner ?? 0));
    for (let own: DiffLine | undefined = line; own && proofOf(own)?.part === part; own = removed[++oldAt])
      ordered.push(own);
    if (part) takeAdded((other) => proofOf(other)?.part === part);
  }
  takeAdded(() => true);
  return ordered;
}

/** The old lines of code that moved here and was edited, by the new line that each stood above. */
function linesFromElsewhere(folds: readonly Fold[]): (DiffLine & { newNumber: number })[] {
  return folds
    .flatMap((fold) =>
      fold.kind !== 'movedFrom'
        ? []
        : fold.replaced.map(({ above, number, text }) => ({
            kind: 'removed' as const,
            index: 0,
            oldNumber: number,
            newNumber: above,
            ...splitLineEnd(text),
            change: null,
            movedFrom: fold,
          })),
    )
    .sort((one, other) => one.newNumber - other.newNumber);
}

/** Gives each line that a fold covers its `fold`, and makes change blocks of what lies between them. */
export function withFolds(lines: DiffLine[], folds: readonly Fold[] | undefined): DiffLine[] {
  if (!folds?.length) return lines;
  const proofs = { removed: new Map<number, Proof>(), added: new Map<number, Proof>() };
  for (const fold of folds)
    for (const part of fold.parts)
      for (const kind of ['removed', 'added'] as const)
        for (const number of part[kind]) proofs[kind].set(number, { fold, part });
  const proofOf = ({ kind, oldNumber, newNumber }: DiffLine) =>
    kind === 'context' ? undefined : proofs[kind].get(kind === 'added' ? newNumber : oldNumber);

  const result: DiffLine[] = [];
  let nextNumber = lines[0]?.newNumber ?? 1;
  function add(line: DiffLine, fold?: Fold) {
    const { kind } = line;
    const last = result.at(-1);
    const continues = last?.fold === fold && !(last?.kind === 'added' && kind === 'removed');
    const change =
      kind === 'context' ? null : ((continues ? last?.change : null) ?? { removed: [], added: [] });
    const newNumber = kind === 'removed' ? nextNumber : line.newNumber;
    const placed = { ...line, index: result.length, newNumber, change, fold };
    if (kind !== 'context') change?.[kind].push(placed);
    if (kind !== 'removed') nextNumber = newNumber + 1;
    result.push(placed);
  }
  const elsewhere = linesFromElsewhere(folds);
  const addElsewhere = (upTo: number) => {
    while (elsewhere[0] && elsewhere[0].newNumber <= upTo) add(elsewhere.shift() as DiffLine);
  };
  for (const line of lines) {
    const { change } = line;
    if (change && line !== (change.removed[0] ?? change.added[0])) continue;
    for (const next of change ? interleave(change, proofOf) : [line]) {
      if (next.kind !== 'removed') addElsewhere(next.newNumber);
      add(next, proofOf(next)?.fold);
    }
  }
  addElsewhere(Infinity);
  return result;
}
