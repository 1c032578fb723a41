import type { Compared } from '../review/compare';
import type { Side } from '../review/side';
import type { CodeLines, PlacedToken } from './code-lines';
import type { RenameCheck } from './segments';

/** In `{ total }` the name is also a key, which a rename changes for everyone who reads it. */
const shorthandHolder = /^object(?:_pattern)?$|shorthand|anonymous_object/;

function targetsOf({ graph }: Side, { source }: CodeLines, { text, start }: PlacedToken) {
  return graph
    .usesNamedIn(source.path, text)
    .uses.filter(({ line, column }) => source.offsetAt(line, column) === start)
    .filter(({ confidence, to }) => confidence === 'certain' && to.name === text)
    .map(({ to }) => to);
}

/** Accepts a changed name only where both sides are certain uses of one symbol. Its declaration is always read. */
export function renameCheck(compared: Compared, old: CodeLines, now: CodeLines): RenameCheck {
  const { before, after, identity } = compared;
  return (gone, come) => {
    if (gone.kind !== 'name' || shorthandHolder.test(gone.ancestors.at(-1) ?? '')) return false;
    const successors = targetsOf(before, old, gone).flatMap((one) => identity.pairs.successorOf(one) ?? []);
    return successors.length > 0 && targetsOf(after, now, come).some((one) => successors.includes(one));
  };
}
