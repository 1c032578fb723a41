import { fullName } from '../../schemas/graph';
import type { SymbolEvent } from '../../schemas/history';
import { findChanges } from '../identity/changes';
import { changesCode } from '../identity/edits';
import { compareTokens, type Trace } from './trace';

export type SymbolOutcome = Pick<SymbolEvent, 'change' | 'edited' | 'before'>;

/** Says what a commit did to a symbol, or returns `undefined` if it left it as it was. */
export function whatHappened(trace: Trace): SymbolOutcome | undefined {
  const { now, old, identity, findUses, isComplete } = trace;
  if (!old) return { change: isComplete ? 'added' : 'unknown' };
  const isSameText = identity.before.textOf(old) === identity.after.textOf(now);
  const edits = isSameText ? undefined : compareTokens(trace, old).edits;
  const edited = !!edits && changesCode(edits);
  const isInPlace = identity.pairs.isInPlace(old, now);
  const before = { symbol: fullName(old), path: old.path, line: old.line };
  // A method is renamed with its class.
  if (old.name !== now.name || (isInPlace && old.container !== now.container))
    return { change: 'renamed', edited, before };
  if (!isInPlace || old.path !== now.path) return { change: 'moved', edited, before };
  if (!edits) return undefined;
  if (edited) {
    const own = findChanges(identity, findUses).changes.find(({ symbol }) => symbol === now);
    return { change: own?.hasNewSignature ? 'signature' : 'body' };
  }
  if (edits.follows.size > 0) return { change: 'follows_rename' };
  return { change: edits.added.length + edits.removed.length > 0 ? 'comments' : 'formatting' };
}
