/* Code that goes to another file can keep every token and still do something else. */
import { parentFolder } from '../../schemas/paths';
import type { GraphSymbol, Import, UseSite } from '../graph';
import type { SymbolChange } from '../identity/changes';
import { linesOf } from '../identity/edits';
import type { Identity } from '../identity/match';
import type { Token } from '../identity/tokens';
import { isDeclaredIn } from '../queries/symbols';
import type { Side } from './side';

type Sides = Record<'before' | 'after', Side>;

/** Matches an import with its list of names, on however many lines. */
const importStatement =
  /^[ \t]*(?:import|from|use|const\s(?=[^=;]*=\s*require\())(?:[^\n({]|\([^)]*\)|\{[^}]*\})*/gm;
/** These stand for the file that they are written in, or read a file from beside it. */
const ownFile =
  /^(?:__(?:file|name|package|dir)__|__(?:dir|file)name|__(?:FILE|DIR)__|import\.meta|include_(?:str|bytes)!|module_path!)(?!\w)/;

/** The outside module that a file imports a name from, followed by the name that it has there. */
function importOf(side: Side, { path, startLine }: GraphSymbol, name: string): string | undefined {
  const source = side.sourceOf(path);
  const mentions = (text = '') => text.split(/[^\w$]+/).includes(name);
  const statement = source?.text.matchAll(importStatement).find(([text]) => mentions(text));
  if (!source || !statement || source.lineOf(statement.index) > startLine) return undefined;
  const [first, last] = [
    source.lineOf(statement.index),
    source.lineOf(statement.index + statement[0].length),
  ];
  const all = side.graph.importsIn(path).filter(({ line }) => line >= first && line <= last);
  const [only, second] = all.length > 1 ? all.filter(({ line }) => mentions(source.lines[line - 1])) : all;
  if (!only?.external || second) return undefined;
  const aliased = statement[0].matchAll(/([\w$]+)\s+as\s+([\w$]+)/g).find((match) => match[2] === name);
  return `${only.specifier.replace(/^node:/, '')} ${aliased?.[1] ?? name}`;
}

/** What a name means inside a symbol. It may be none of these, as a local variable is. */
interface Meaning {
  targets: GraphSymbol[];
  imported: string | undefined;
  /** Nothing declares it, so it is built in or missing. */
  isUndeclared: boolean;
}

function meaningOf(side: Side, holder: GraphSymbol, name: string): Meaning {
  const { uses, unresolved } = side.graph.usesNamedIn(holder.path, name);
  const isInside = ({ from }: UseSite) => isDeclaredIn(from, holder);
  return {
    targets: uses
      .filter((use) => use.confidence === 'certain' && isInside(use) && !isDeclaredIn(use.to, holder))
      .map(({ to }) => to),
    imported: importOf(side, holder, name),
    isUndeclared: unresolved.some((use) => use.reason === 'undeclared' && isInside(use)),
  };
}

function areDifferent({ pairs }: Identity, was: Meaning, is: Meaning): boolean {
  const isSame = (old: GraphSymbol, now: GraphSymbol) =>
    old.id === now.id ||
    pairs.successorOf(old) === now ||
    (old.bodyHash === now.bodyHash && old.signatureHash === now.signatureHash);
  if (was.targets.length > 0 && is.targets.length > 0)
    return !was.targets.some((target) => is.targets.some((other) => isSame(target, other)));
  const isKnown = ({ targets, imported, isUndeclared }: Meaning) =>
    targets.length > 0 || imported !== undefined || isUndeclared;
  return (
    isKnown(was) && isKnown(is) && (was.imported !== is.imported || was.isUndeclared !== is.isUndeclared)
  );
}

/** The relative imports that a symbol had before, and that now start from another folder. */
function findRelativeImports({ before, after }: Sides, old: GraphSymbol, symbol: GraphSymbol): Import[] {
  if (parentFolder(old.path) === parentFolder(symbol.path)) return [];
  const relativeIn = ({ graph }: Side, { path, startLine, endLine }: GraphSymbol) =>
    graph
      .importsIn(path)
      .filter(({ line, specifier }) => line >= startLine && line <= endLine && specifier.startsWith('.'));
  const earlier = relativeIn(before, old);
  return relativeIn(after, symbol).filter(({ specifier, targets }) =>
    earlier.some((one) => one.specifier === specifier && (!targets[0] || one.targets[0] !== targets[0])),
  );
}

/** Finds the tokens of a symbol that mean something else in the file that it went to. `text` says what they spell. */
export function findReboundTokens(
  sides: Sides,
  identity: Identity,
  old: GraphSymbol,
  symbol: GraphSymbol,
): Token[] {
  const source = sides.after.sourceOf(symbol.path);
  if (!source || identity.pairs.isInSameFile(old, symbol)) return [];
  const tokens = identity.after.allTokensOf(symbol).filter(({ kind }) => kind !== 'comment');
  const names = new Set(tokens.flatMap(({ kind, text }) => (kind === 'name' ? text : [])));
  const rebound = new Set(
    names
      .values()
      .filter((name) =>
        areDifferent(identity, meaningOf(sides.before, old, name), meaningOf(sides.after, symbol, name)),
      ),
  );
  const imports = findRelativeImports(sides, old, symbol);
  return tokens.flatMap((token) => {
    const { kind, text, start } = token;
    // In `type(x).__name__`, the name is a member like any other.
    const place = source.text[start - 1] === '.' ? null : ownFile.exec(source.text.slice(start, start + 20));
    const word =
      place?.[0] ??
      imports.find(({ line }) => line === source.lineOf(start))?.specifier ??
      (kind === 'name' && rebound.has(text) && text);
    return word ? { ...token, text: word } : [];
  });
}

/** Marks a symbol that went to another file as edited where one of its names means something else there. */
export function markReboundNames(sides: Sides, identity: Identity, one: SymbolChange): void {
  const { old, symbol, change } = one;
  if (!old || one.isEdited || (change !== 'moved' && change !== 'renamed')) return;
  const tokens = findReboundTokens(sides, identity, old, symbol);
  if (tokens.length === 0) return;
  one.isEdited = true;
  one.editedLines = linesOf(identity.after.sourceOf(symbol.path), tokens);
}
