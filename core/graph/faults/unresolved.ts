import { fullName } from '../../schemas/graph';
import { type Message, msg } from '../../schemas/message';
import type { GraphSymbol, UnresolvedUse } from '../graph';
import type { SymbolChange } from '../identity/changes';
import { fileTypeOf } from '../parse/file-type';
import { uniqueBy } from '../queries/results';
import { isType } from '../queries/symbols';
import type { Origin } from '../review/origin';
import type { Side } from '../review/side';
import { findAffectedSymbols, isDisplaced } from './affected-names';
import { declaresOverride } from './contracts';
import type { Fault, Inspection } from './fault';
import { isTypeChecked } from './languages';
import { findLostUses } from './lost-uses';
import { readSignatures } from './signature';

/** The users of a changed declaration are read whole, since its type decides their members. This limits them. */
const mostUsersRead = 150;

export function describeDisplaced({ change, symbol }: SymbolChange, old: GraphSymbol): Message {
  const name = fullName(old);
  if (change === 'removed') return msg`${name} was removed, and is still used.`;
  if (change === 'renamed')
    return msg`${name} was renamed to ${symbol.name}, and is still used by its old name.`;
  return old.path === symbol.path && old.container === symbol.container
    ? msg`${name} is no longer exported, and is still used.`
    : msg`${name} was moved to ${symbol.path}, and is still looked for in its old place.`;
}

/** A function gives the same type if only its parameters changed. */
function givesAnotherType(inspection: Inspection, { old, symbol }: SymbolChange): boolean {
  const [was, is] = old ? readSignatures(inspection, old, symbol) : [];
  return (
    !isType(symbol) &&
    (!was || !is || was.results?.join() !== is.results?.join() || was.isAsync !== is.isAsync)
  );
}

/** In Java, a bare name is `unknown` if an outside base might supply it, but outside bases seldom have fields to use. */
function isBareVariable(side: Side, { path, line, column, kind, name }: UnresolvedUse): boolean {
  if (kind !== 'reference' || !path.endsWith('.java') || !/^\p{Ll}/u.test(name)) return false;
  const text = side.sourceOf(path)?.lines[line - 1];
  return (
    text !== undefined &&
    !/[.:]\s*$/.test(text.slice(0, column - 1)) &&
    text[column - 1 + name.length] !== '.'
  );
}

/** The unresolved uses that the change may have caused: in its own files, and of the names that it took away. */
function findCandidates(inspection: Inspection): UnresolvedUse[] {
  const { before, after, changes, identity, near, unchecked } = inspection;
  const affected = [...findAffectedSymbols(inspection)];
  const names = new Set(
    affected.flatMap((old) =>
      before.graph.isConfinedToFile(old)
        ? []
        : [old.name, ...before.graph.usesOf(old).map(({ name }) => name)],
    ),
  );
  const ofPrivate = affected
    .filter(before.graph.isConfinedToFile)
    .flatMap(
      ({ path, name }) => after.graph.usesNamedIn(identity.pairs.newPaths.get(path) ?? path, name).unresolved,
    );
  const retyped = changes.filter((one) => one.hasNewSignature && givesAnotherType(inspection, one));
  const users = new Set(
    retyped.flatMap(({ symbol }) =>
      after.graph.usesOf(symbol).flatMap(({ path, confidence }) => (confidence === 'certain' ? path : [])),
    ),
  );
  for (const path of users.values().drop(mostUsersRead)) unchecked.add(path);
  const inFiles = [
    ...near.unresolved,
    ...users
      .values()
      .take(mostUsersRead)
      .flatMap((path) => after.graph.unresolvedIn(path)),
  ];
  return [
    ...[...names].flatMap((name) => after.graph.unresolvedNamed(name)),
    ...ofPrivate,
    ...inFiles.filter((use) => use.reason !== 'unknown' || isBareVariable(after, use)),
  ];
}

function wasOpenIn(origin: Origin, use: UnresolvedUse): boolean {
  const open = origin.side.graph.usesNamedIn(origin.pathOf(use.path), use.name).unresolved;
  // A member's name says little, so another unresolved use of it counts only if it failed in the same way.
  return (
    open.some(
      ({ name, reason, from }) =>
        name === use.name &&
        (reason === use.reason || from?.name === use.from?.name) &&
        (reason !== 'unknown' || use.reason === 'unknown'),
    ) || origin.counterpartsOf(use, open).length > 0
  );
}

/** Returns what a use referred to in an origin, and whether its statement is the same there. */
function formerTargetIn(origin: Origin, use: UnresolvedUse) {
  const uses = origin.side.graph
    .usesNamedIn(origin.pathOf(use.path), use.name)
    .uses.filter(({ name, confidence }) => name === use.name && confidence === 'certain');
  const [same] = origin.counterpartsOf(use, uses);
  const target = (same ?? (use.reason === 'unknown' ? undefined : uses[0]))?.to;
  return target && { target, isSameStatement: same !== undefined, origin };
}

/** Whether a syntax error may be all that hides a symbol. */
function mayBeHidden({ after, identity }: Inspection, { path, name }: GraphSymbol): boolean {
  const now = identity.pairs.newPaths.get(path) ?? path;
  return (
    identity.after.errorsIn(now).length > identity.before.errorsIn(path).length &&
    !!after.sourceOf(now)?.text.includes(name)
  );
}

function hasWord(text: string | undefined, word: string): boolean {
  return text?.split(/[^\p{L}\d_$]+/u).includes(word) ?? false;
}

/** Judges a bare name that nothing declares and that never referred to a symbol. Outside code may still define it. */
function judgeUndeclared({ after, origins }: Inspection, use: UnresolvedUse, language: string) {
  // Without a list of the language's built-in names, any name may be one.
  if (use.builtIn || !fileTypeOf(use.path)?.language.isBuiltIn) return undefined;
  const wasDeclared = origins.some((origin) => {
    const source = origin.side.sourceOf(origin.pathOf(use.path));
    const imports = source?.lines.filter((line) => /^\s*(?:import|from|use|using)\b/.test(line)).join('');
    return hasWord(imports, use.name);
  });
  if (wasDeclared) return 'high';
  // A name that the project has long used without declaring it comes from a global that the graph cannot see.
  const isGlobal = origins.some(({ side }) =>
    side.graph.unresolvedNamed(use.name).some(({ reason }) => reason === 'undeclared'),
  );
  if (isGlobal) return undefined;
  // In TypeScript, any package may declare a global type.
  const mayBeGlobalType = language === 'typescript' && use.kind !== 'call' && /^\p{Lu}/u.test(use.name);
  return mayBeGlobalType && !after.graph.symbolsNamed(use.name).some(({ exported }) => exported)
    ? 'medium'
    : 'high';
}

/** Whether a name may be imported from a file that Git does not have, such as one that a build writes. */
function comesFromMissingFile(side: Side, { path }: UnresolvedUse): boolean {
  return side.graph
    .importsIn(path)
    .some(
      ({ targets, external, specifier }) => targets.length === 0 && !external && specifier.startsWith('.'),
    );
}

function judge(
  inspection: Inspection,
  use: UnresolvedUse,
  displaced: Map<string, SymbolChange[]>,
): Fault | undefined {
  const { after, origins } = inspection;
  if (origins.some((origin) => wasOpenIn(origin, use))) return undefined;
  const language = after.graph.file(use.path)?.language ?? '';
  const former = origins
    .flatMap((origin) => formerTargetIn(origin, use) ?? [])
    .sort((one, other) => Number(other.isSameStatement) - Number(one.isSameStatement))[0];
  if (former && mayBeHidden(inspection, former.target)) return undefined;
  const importsIt = (old: GraphSymbol) =>
    after.graph.importsIn(use.path).some(({ targets }) => targets.includes(old.path));
  const change = former
    ? displaced.get(former.target.name)?.find(({ old }) => old?.id === former.target.id)
    : displaced
        .get(use.name)
        ?.find(({ old }) => use.reason === 'missing' && old && old.kind !== 'field' && importsIt(old));
  const isSure = use.reason === 'missing' || (use.reason === 'undeclared' && !use.builtIn);
  const site = { ...use, confidence: isSure ? 'certain' : 'possible' } as const;
  const severity = isSure ? 'high' : 'medium';
  // A use of an override goes on to the base's method.
  const isInherent = !!former && !declaresOverride(former.origin.side, former.target);
  if (change?.old) {
    const { old } = change;
    const isGone = change.change === 'removed' || change.change === 'renamed';
    if (use.reason === 'unknown' && (!isGone || !isInherent)) return undefined;
    return {
      kind: 'removed_in_use',
      severity,
      symbol: fullName(old),
      message: describeDisplaced(change, old),
      site,
      about: old,
    };
  }
  if (use.reason === 'unknown') {
    if (
      !former &&
      isBareVariable(after, use) &&
      origins.every(({ side }) => side.graph.unresolvedNamed(use.name).length === 0)
    )
      return {
        kind: 'undefined_name',
        severity,
        symbol: use.name,
        message: msg`${use.name} is used, and nothing in this repository defines it there.`,
        site,
      };
    if (
      !former ||
      !isInherent ||
      former.origin === inspection.origin ||
      after.graph.symbolsNamed(use.name).some((now) => fullName(now) === fullName(former.target))
    )
      return undefined;
    const name = fullName(former.target);
    return {
      kind: 'undefined_name',
      severity,
      symbol: name,
      message: msg`${name} was removed, and is still used.`,
      site,
    };
  }
  if (former && !former.target.container && former.origin === inspection.origin) {
    const name = fullName(former.target);
    const message = msg`An export or an import of ${name} was removed, and these uses relied on it.`;
    return { kind: 'removed_in_use', severity, symbol: name, message, site, about: former.target };
  }
  const undefinedName = { kind: 'undefined_name', symbol: use.name, site } as const;
  const wasSound = former?.isSameStatement === true;
  if (use.reason === 'undeclared') {
    const level = wasSound && isSure ? 'high' : judgeUndeclared(inspection, use, language);
    return (
      level && {
        ...undefinedName,
        severity: level,
        message: msg`${use.name} is used, but nothing defines or imports it.`,
      }
    );
  }
  if (!former && comesFromMissingFile(after, use)) return undefined;
  const message = msg`${use.name} is not a member of the module or type that it is taken from.`;
  if (wasSound || use.kind === 'import') return { ...undefinedName, severity, message };
  if (
    origins.some(({ side }) =>
      side.graph.unresolvedNamed(use.name).some(({ reason }) => reason === 'missing'),
    )
  )
    return undefined;
  // Without a type checker, code may add a member to an object at any time.
  if (isTypeChecked(use.path, language) || use.kind === 'call')
    return {
      ...undefinedName,
      severity: isTypeChecked(use.path, language) || language === 'python' ? 'high' : 'medium',
      message,
    };
  return language === 'python' ? { ...undefinedName, severity: 'medium', message } : undefined;
}

/** Finds the uses of names that are removed, renamed, moved, no longer exported or were never defined. */
export async function findUnresolvedUses(inspection: Inspection): Promise<Fault[]> {
  const candidates = uniqueBy(
    [...findCandidates(inspection), ...(await findLostUses(inspection))],
    ({ path, line, column }) => `${path}:${line}:${column}`,
  );
  for (const origin of inspection.origins) await origin.load(candidates.map(({ path }) => path));
  const displaced = Map.groupBy(inspection.changes.filter(isDisplaced), ({ old }) => old?.name ?? '');
  return candidates.flatMap((use) => judge(inspection, use, displaced) ?? []);
}
