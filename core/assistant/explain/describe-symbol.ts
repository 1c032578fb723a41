import { type ChangedSymbol, fullName } from '../../schemas/graph';
import { type Message, msg } from '../../schemas/message';
import type { DiffFile } from '../../schemas/reading';
import { citeSides, type Item, quoted, type Translate } from './describe-file';
import { diffBlock, inlineCode } from './markdown';
import { changedLinesIn } from './sections';

const longestSignature = 140;

export function describeSymbolChange(symbol: ChangedSymbol): Message {
  const { change, before = symbol, edited } = symbol;
  const name = inlineCode(fullName(symbol));
  if (change === 'added') return msg`${name} is new`;
  if (change === 'removed') return msg`${name} was removed`;
  if (change === 'signature') return msg`${name} has a new signature`;
  if (change === 'formatting') return msg`${name} was only formatted`;
  if (change === 'body') return msg`Changed in ${name}`;
  const [oldName, oldPath] = [inlineCode(fullName(before)), inlineCode(before.path)];
  const hasMoved = before.path !== symbol.path;
  const what =
    change === 'moved'
      ? msg`${name} was moved from ${hasMoved ? oldPath : oldName}`
      : hasMoved
        ? msg`${name} was renamed from ${oldName} in ${oldPath}`
        : msg`${name} was renamed from ${oldName}`;
  return edited ? msg`${what}, and edited` : what;
}

/** Says how much product code uses a symbol. It never says that none does while some uses are unknown. */
function describeUse({ change, callers, callerCount, unresolvedCount, unreadFiles }: ChangedSymbol) {
  const [first] = callers;
  if (change === 'removed') return undefined;
  if (unresolvedCount || unreadFiles)
    return callerCount > 0 ? msg`${callerCount} or more uses` : msg`its uses are unknown`;
  if (callerCount !== 1) return callerCount > 0 ? msg`${callerCount} uses` : undefined;
  if (!first) return msg`1 use`;
  const user = inlineCode(fullName({ name: first.symbol, container: first.container }));
  return first.confidence === 'certain' ? msg`used by ${user}` : msg`possibly used by ${user}`;
}

function describeTests({ change, kind, tested, testCount, mayHaveMoreTests }: ChangedSymbol) {
  if (change === 'removed' || !['function', 'method', 'constructor', 'class'].includes(kind))
    return undefined;
  if (tested !== 'yes') return tested === 'no' ? msg`no test reaches it` : msg`tests unknown`;
  if (mayHaveMoreTests || testCount === 0) return msg`tests reach it`;
  return testCount === 1 ? msg`1 test reaches it` : msg`${testCount} tests reach it`;
}

/** Finds the lines of the diff that a symbol's real edits are on. */
function editsOf(symbol: ChangedSymbol, files: readonly DiffFile[]) {
  const { name, change, path, before = symbol, startLine, endLine, editedLines, removedLines } = symbol;
  const whole = [[startLine, endLine] as const];
  const file = files.find((one) => one.path === path);
  const oldFile = files.find((one) => (one.oldPath ?? one.path) === before.path) ?? file;
  return {
    name,
    added: changedLinesIn(file, '+', change === 'added' ? whole : (editedLines ?? [])),
    removed: changedLinesIn(oldFile, '-', change === 'removed' ? whole : (removedLines ?? [])),
  };
}

function quoteOf(symbol: ChangedSymbol, edits: ReturnType<typeof editsOf>): string[] {
  const { name, change, signature, before } = symbol;
  if (change === 'added' || change === 'removed') return [];
  if (!signature || !before?.signature || signature === before.signature.replace(before.name, () => name))
    return quoted(edits);
  const rows = [`- ${before.signature}`, `+ ${signature}`];
  return rows.every((row) => row.length <= longestSignature) ? diffBlock(rows) : [];
}

/** Describes a changed symbol in one line: what happened, where, and then in words what uses and tests it. */
export function describeSymbol(
  symbol: ChangedSymbol,
  files: readonly DiffFile[],
  translate: Translate,
): Item {
  const edits = editsOf(symbol, files);
  const what = `${translate(describeSymbolChange(symbol))} ${citeSides(edits, translate) || symbol.citation}`;
  const reach = [describeUse(symbol), describeTests(symbol)].flatMap((one) => (one ? translate(one) : []));
  return { text: [what, ...reach].join(' · '), quote: quoteOf(symbol, edits) };
}
