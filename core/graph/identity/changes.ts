import type { ChangedSymbol } from '../../schemas/graph';
import type { GraphSymbol } from '../graph';
import { isCallable, isDeclaredIn } from '../queries/symbols';
import { findDifferences } from './align';
import { changesCode, EditFinder, type Edits, type LineRange, linesOf, type UseFinder } from './edits';
import type { Identity } from './match';
import { categoryOf } from './pairs';
import type { Token } from './tokens';
import { isReviewed, type Version } from './version';

/** A symbol that differs between the two sides of a change. */
export interface SymbolChange {
  change: ChangedSymbol['change'];
  /** The symbol on the new side, or on the old side if it was removed. */
  symbol: GraphSymbol;
  /** The symbol on the old side, or `undefined` if it was added. */
  old: GraphSymbol | undefined;
  /** Its code, or that of a member, changed in a way that is not mechanical. */
  isEdited: boolean;
  hasNewSignature: boolean;
  /** The lines with real edits, on the new side and on the old. */
  editedLines: LineRange[];
  removedLines: LineRange[];
  /** For a renamed symbol, the symbols whose only change is to use the new name. */
  followers: number;
}

export interface Changes {
  changes: SymbolChange[];
  /** The new paths of the files that have edits which no change describes. */
  undescribed: Set<string>;
  /** The new paths of the files that have a use of a renamed symbol, changed to follow it. */
  following: Set<string>;
}

/** Words that stand before a declaration in some languages, and come and go with it. */
const declarationWord = /^(?:export|default|declare|const|let|var|type)$/;

function wholly(change: 'added' | 'removed', symbol: GraphSymbol): SymbolChange {
  const [lines, isAdded] = [[[symbol.startLine, symbol.endLine] as LineRange], change === 'added'];
  return {
    ...{
      change,
      symbol,
      old: isAdded ? undefined : symbol,
      isEdited: true,
      hasNewSignature: false,
      followers: 0,
    },
    editedLines: isAdded ? lines : [],
    removedLines: isAdded ? [] : lines,
  };
}

/** Where a symbol's declaration ends and its body or value begins. */
function headEndOf(version: Version, symbol: GraphSymbol, tokens: readonly Token[]): number {
  const bodyStart = version.sourceOf(symbol.path)?.bodyStartOf(symbol) ?? 0;
  const assignment = categoryOf(symbol) === 'value' ? tokens.find(({ text }) => text === '=') : undefined;
  return Math.min(bodyStart, assignment?.start ?? Infinity);
}

/** A field that a method declares, as by `self.total = 0`, is edited and moved as part of that method. */
function declaringMethodOf(version: Version, { kind, parent, path, line }: GraphSymbol) {
  const holds = (other: GraphSymbol) => isCallable(other) && other.line < line && line <= other.endLine;
  return kind === 'field' ? version.membersOf(parent ?? path).find(holds) : undefined;
}

function hasErrorIn(version: Version, symbol: GraphSymbol): boolean {
  const { start, end } = version.spanOf(symbol);
  return version.errorsIn(symbol.path).some((offset) => start <= offset && offset <= end);
}

/** Lists the members that changed places with others. `counts` chooses those whose order has a meaning. */
function findReordered(
  identity: Identity,
  [old, now]: (GraphSymbol | string)[],
  counts: (one: GraphSymbol) => boolean,
) {
  const { before, after, pairs } = identity;
  const news = after.membersOf(now ?? '').filter(counts);
  const kept = new Set(
    before.membersOf(old ?? '').flatMap((member) => pairs.successorOf(member) ?? []),
  ).intersection(new Set(news));
  const formerly = before.membersOf(old ?? '').flatMap((member) => pairs.successorOf(member) ?? []);
  const [one = [], other = []] = [formerly, news].map((list) => list.filter((member) => kept.has(member)));
  return findDifferences(one, other, ({ id }) => id).flatMap((run) => run.now);
}

function compare(finder: EditFinder, old: GraphSymbol, now: GraphSymbol) {
  const { before, after } = finder.identity;
  const [oldTokens, tokens] = [before.ownTokensOf(old), after.ownTokensOf(now)];
  const edits = finder.between(oldTokens, tokens, [old.path, now.path]);
  const isInHead = (side: Version, symbol: GraphSymbol, all: Token[], changed: Token[]) => {
    const end = headEndOf(side, symbol, all);
    return changed.some(({ kind, start }) => kind !== 'comment' && start < end);
  };
  const hasNewHead =
    isInHead(before, old, oldTokens, edits.removed) || isInHead(after, now, tokens, edits.added);
  const asTokens = (symbols: GraphSymbol[]) =>
    symbols.map((symbol): Token => ({ ...after.spanOf(symbol), kind: 'literal', text: '', shape: '' }));
  // The order of fields decides a layout, an enum's values or a constructor's parameters.
  const isOrdered = (member: GraphSymbol) =>
    categoryOf(member) === 'value' && !declaringMethodOf(after, member);
  edits.added.push(...asTokens(findReordered(finder.identity, [old, now], isOrdered)));
  // Nothing can be proved about code that does not parse.
  const isLeaf = !after.membersOf(now).some(isReviewed);
  if (
    isLeaf &&
    !changesCode(edits) &&
    (hasErrorIn(before, old) || hasErrorIn(after, now)) &&
    before.textOf(old) !== after.textOf(now)
  )
    edits.added.push(...asTokens([now]));
  edits.added.sort((one, other) => one.start - other.start);
  return { edits, hasNewHead };
}

/** Whether a symbol's text differs although that of each member is the same and in the same order. */
function differsInOwnText({ before, after }: Identity, old: GraphSymbol, now: GraphSymbol): boolean {
  const textsIn = (side: Version, holder: GraphSymbol) =>
    side
      .membersOf(holder)
      .filter(isReviewed)
      .map((member) => side.textOf(member))
      .join('\0');
  return textsIn(before, old) === textsIn(after, now);
}

/** Names what happened to a pair, or returns `undefined` if that is nothing to list. */
function classify(
  identity: Identity,
  old: GraphSymbol,
  now: GraphSymbol,
  edits: Edits,
  hasNewSignature: boolean,
) {
  const { after, pairs } = identity;
  if (old.name !== now.name && (old.kind !== 'constructor' || now.kind !== 'constructor')) return 'renamed';
  const method = declaringMethodOf(after, now);
  if (method && pairs.predecessorOf(method)?.parent === old.parent) return undefined;
  if (!pairs.isInPlace(old, now) || (!now.parent && old.path !== now.path)) return 'moved';
  if (!isReviewed(now) || method) return undefined;
  if (hasNewSignature) return 'signature';
  if (changesCode(edits)) return 'body';
  const isOnlyFormatted = edits.removed.length + edits.added.length + edits.follows.size === 0;
  return isOnlyFormatted && differsInOwnText(identity, old, now) ? 'formatting' : undefined;
}

function findEditsOutsideSymbols(finder: EditFinder, oldPath: string, path: string): Edits {
  const { before, after } = finder.identity;
  const code = (side: Version, file: string) =>
    side
      .ownTokensOf(file)
      .filter(({ kind, text }) => kind !== 'comment' && !declarationWord.test(text))
      // The structure here follows the declarations that come and go, so only Python's is compared.
      .map((token) => (path.endsWith('.py') ? token : { ...token, shape: '' }));
  return finder.between(code(before, oldPath), code(after, path), [oldPath, path]);
}

/**
 * Lists the changed symbols. The members of a type that was added, removed, moved or renamed are listed only for
 * changes of their own, and a symbol that only follows a rename is counted with that rename.
 */
export function findChanges(identity: Identity, findUses: UseFinder = () => []): Changes {
  const { before, after, pairs } = identity;
  const finder = new EditFinder(identity, findUses);
  const found: Changes = { changes: [], undescribed: new Set(), following: new Set() };
  const followers = new Map<GraphSymbol, number>();
  for (const [old, now] of [...pairs.entries(), ...pairs.copies]) {
    const isSameText = before.textOf(old) === after.textOf(now);
    // When a type stops being exported, its members are not reported separately.
    const isHidden =
      old.exported && !now.exported && (now.parent?.exported ?? true) && pairs.isInPlace(old, now);
    if (isSameText && !isHidden && pairs.isInPlace(old, now) && (now.parent || old.path === now.path))
      continue;
    const { edits, hasNewHead } = isSameText
      ? { edits: { removed: [], added: [], follows: new Set<GraphSymbol>() }, hasNewHead: false }
      : compare(finder, old, now);
    const hasNewSignature = hasNewHead || isHidden;
    const change = classify(identity, old, now, edits, hasNewSignature);
    if (edits.follows.size > 0) found.following.add(now.path);
    if (change) {
      found.changes.push({
        ...{
          change,
          symbol: now,
          old,
          hasNewSignature,
          isEdited: hasNewSignature || changesCode(edits),
          followers: 0,
        },
        editedLines: linesOf(after.sourceOf(now.path), edits.added),
        removedLines: linesOf(before.sourceOf(old.path), edits.removed),
      });
    } else if (isReviewed(now) && !changesCode(edits)) {
      for (const renamed of edits.follows) followers.set(renamed, (followers.get(renamed) ?? 0) + 1);
      if (edits.added.length + edits.removed.length > 0) found.undescribed.add(now.path);
    }
  }

  const copied = new Set(pairs.copies.flat());
  const isListed = (
    symbol: GraphSymbol,
    counterpartOf: (one: GraphSymbol | undefined) => GraphSymbol | undefined,
  ) =>
    isReviewed(symbol) &&
    !counterpartOf(symbol) &&
    !copied.has(symbol) &&
    (!symbol.parent || symbol.parent.kind === 'module' || counterpartOf(symbol.parent));
  for (const now of after.symbols)
    if (isListed(now, (one) => pairs.predecessorOf(one))) found.changes.push(wholly('added', now));
  for (const old of before.symbols)
    if (isListed(old, (one) => pairs.successorOf(one))) found.changes.push(wholly('removed', old));

  for (const one of found.changes) {
    one.followers = followers.get(one.symbol) ?? 0;
    if (one.isEdited || categoryOf(one.symbol) !== 'type' || one.change === 'formatting') continue;
    one.isEdited = found.changes.some(
      (other) =>
        other !== one &&
        (other.isEdited || other.change !== 'formatting') &&
        (isDeclaredIn(other.symbol, one.symbol) || (!!one.old && isDeclaredIn(other.old, one.old))),
    );
  }
  const oldPaths = new Map(Array.from(pairs.newPaths, ([oldPath, path]) => [path, oldPath]));
  const paths = new Set([...after.paths, ...before.paths.map((path) => pairs.newPaths.get(path) ?? path)]);
  for (const path of paths) {
    const oldPath = oldPaths.get(path) ?? path;
    const edits = findEditsOutsideSymbols(finder, oldPath, path);
    if (edits.follows.size > 0) found.following.add(path);
    if (changesCode(edits) || findReordered(identity, [oldPath, path], () => true).length > 0)
      found.undescribed.add(path);
  }
  return found;
}
