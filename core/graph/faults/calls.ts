import { fullName } from '../../schemas/graph';
import { msg } from '../../schemas/message';
import type { Arity } from '../facts';
import type { Graph, GraphSymbol, Use } from '../graph';
import type { SymbolChange } from '../identity/changes';
import { fileTypeOf } from '../parse/file-type';
import { uniqueBy } from '../queries/results';
import { isCallable, isDeclaredIn, isType } from '../queries/symbols';
import { reachable } from '../reachable';
import type { Origin } from '../review/origin';
import type { Side } from '../review/side';
import { type CheckedCall, checkArguments, checkOutdatedCall, type Mismatch } from './call-rules';
import { type CallSyntax, readCalls } from './call-syntax';
import type { Fault, Inspection } from './fault';
import { isTypeChecked, languageOf } from './languages';
import { isLibraryMethod } from './library-methods';
import { readSignature } from './signature';

/** A call that is new, or that meets a signature which it met in no origin. */
interface Suspect {
  use: Use;
  /** The function that the same statement reached in an origin. */
  former: { symbol: GraphSymbol; origin: Origin } | undefined;
}

/** Reading how calls are written parses their files again. */
const mostFilesParsed = 300;
const plainDecorators =
  /^(?:@(?:staticmethod|classmethod|(?:\w+\.)?(?:abstractmethod|override|final)) )*(?:async )?def /;

function accepts({ min, max }: Arity, count: number): boolean {
  return count >= min && count <= (max ?? Infinity);
}

function isProperty({ signature, name }: GraphSymbol): boolean {
  return /@(?:\w+\.)?(?:cached_)?property\b/.test(signature) || signature.includes(`get ${name}(`);
}

/** In C and C++, returns the prototypes of a definition, or the definition of a prototype. */
function otherDeclarationsOf(graph: Graph, symbol: GraphSymbol): GraphSymbol[] {
  if (!fileTypeOf(symbol.path)?.language.includes) return [];
  return graph
    .symbolsNamed(symbol.name)
    .filter(
      (other) =>
        other.declarationOnly !== symbol.declarationOnly &&
        fullName(other) === fullName(symbol) &&
        other.arity?.max === symbol.arity?.max,
    );
}

/** Returns a function's arity, including default arguments that appear only on its prototype. */
function arityIn(graph: Graph, symbol: GraphSymbol): Arity | undefined {
  const { arity } = symbol;
  const least = otherDeclarationsOf(graph, symbol).map((twin) => twin.arity?.min ?? Infinity);
  return arity && { ...arity, min: Math.min(arity.min, ...least) };
}

function overloadsOf(graph: Graph, symbol: GraphSymbol): GraphSymbol[] {
  return graph
    .symbolsIn(symbol.path)
    .filter(
      (other) =>
        other.name === symbol.name &&
        other !== symbol &&
        other.container === symbol.container &&
        isCallable(other),
    );
}

/** The calls in the changed files, and those of each function whose signature or overloads changed. */
function listCalls({ after: { graph }, changes, near }: Inspection): Use[] {
  const callees = changes.flatMap(({ change, symbol, hasNewSignature }) => {
    if (change === 'removed') return overloadsOf(graph, symbol);
    const isAffected = hasNewSignature || (change === 'added' && symbol.kind === 'constructor');
    return isAffected && (isCallable(symbol) || isProperty(symbol))
      ? [symbol, ...otherDeclarationsOf(graph, symbol)]
      : [];
  });
  // A call through a base is checked against the base, which is the declaration that a compiler sees.
  const direct = (callee: GraphSymbol) =>
    graph
      .usesOf(callee)
      .filter(
        ({ path, line, column }) =>
          graph.supers(callee).length === 0 || graph.symbolsAt(path, line, column).includes(callee),
      );
  const uses = [...near.uses, ...callees.flatMap(direct)];
  const isCheckable = ({ kind, to, confidence, arguments: count }: Use) =>
    kind === 'call' &&
    count !== undefined &&
    (to.arity || isProperty(to)) &&
    (confidence === 'certain' || callees.includes(to));
  return uniqueBy(
    uses.filter(isCheckable),
    ({ path, line, column, to }) => `${path}:${line}:${column} ${to.id}`,
  );
}

function toSuspect({ after, origins }: Inspection, use: Use): Suspect | undefined {
  // Most calls are old and meet an old signature, which shows without resolving them in an origin.
  const isPlainlyOld = (origin: Origin) =>
    origin.side.graph.symbol(use.to.id)?.signatureHash === use.to.signatureHash &&
    overloadsOf(origin.side.graph, use.to).length === overloadsOf(after.graph, use.to).length + 1 &&
    languageOf(use) !== 'cpp' &&
    origin.hasStatement(use);
  if (origins.some(isPlainlyOld)) return undefined;
  const formers = origins.flatMap((origin) => {
    const { graph } = origin.side;
    const calls = graph
      .usesNamedIn(origin.pathOf(use.path), use.name)
      .uses.filter(({ kind, to }) => kind === 'call' && isCallable(to) && to.name === use.to.name);
    return origin
      .counterpartsOf(use, calls)
      .map(({ to, confidence }) => ({ symbol: to, origin, confidence }));
  });
  const isSame = ({ symbol, origin }: (typeof formers)[number]) =>
    symbol.signatureHash === use.to.signatureHash &&
    arityIn(origin.side.graph, symbol)?.min === arityIn(after.graph, use.to)?.min;
  // A possible call counts if it was certain before, or if nothing else is known to have its name.
  const isCredible =
    use.confidence === 'certain' ||
    formers[0]?.confidence === 'certain' ||
    (after.graph.symbolsNamed(use.to.name).length === 1 &&
      !(use.to.kind === 'method' && isLibraryMethod(use.to.name)));
  return !isCredible || formers.some(isSame) ? undefined : { use, former: formers[0] };
}

/** Whether only a changed signature makes a wrong count worth reporting: the language or a wrapper may allow it. */
function isLenient({ path, to }: Use): boolean {
  const language = languageOf(to);
  // A function that is the value of a typed variable is called by that type.
  if (to.signature.includes(`${to.name}:`) && language === 'typescript' && !to.declarationOnly) return true;
  if (language === 'python') return !plainDecorators.test(to.signature);
  return (
    !isTypeChecked(path, language) ||
    !isTypeChecked(to.path, language) ||
    !/^(?:typescript|go|rust|java)$/.test(language)
  );
}

function checkCount(
  { after }: Inspection,
  { use, former }: Suspect,
  syntax: CallSyntax | undefined,
): Mismatch | undefined {
  const { to, arguments: count } = use;
  const arity = arityIn(after.graph, to);
  if (!arity || typeof count !== 'number' || accepts(arity, count)) return undefined;
  if (overloadsOf(after.graph, to).some((other) => other.arity && accepts(other.arity, count)))
    return undefined;
  if (syntax?.hasSpread) return undefined;
  // In Go, the results of one call can fill all the parameters.
  if (
    languageOf(to) === 'go' &&
    count === 1 &&
    arity.min > 1 &&
    syntax?.arguments[0]?.isCall &&
    former?.symbol.arity?.min !== 1
  )
    return undefined;
  const oldArity = former && arityIn(former.origin.side.graph, former.symbol);
  if (oldArity ? !accepts(oldArity, count) : isLenient(use)) return undefined;
  const name = fullName(to);
  const message = former
    ? msg`${name} has a new signature, and these calls pass a number of arguments that it no longer takes.`
    : msg`These calls pass a number of arguments that ${name} does not take.`;
  return { message, isSure: true };
}

function checkProperty({ use: { to }, former }: Suspect): Mismatch | undefined {
  return former && isProperty(to) && !isProperty(former.symbol)
    ? { message: msg`${fullName(to)} is a property now, and is still called.`, isSure: true }
    : undefined;
}

/** A decorator may supply arguments, or take others. */
function hasNewDecorator({ use: { to }, former }: Suspect): boolean {
  const decoratorsOf = ({ signature }: GraphSymbol) =>
    signature.match(/@(?!(?:\w+\.)?(?:cached_)?property\b)[\w.]+/g)?.join();
  return (
    languageOf(to) === 'python' &&
    !!former &&
    !plainDecorators.test(to.signature) &&
    decoratorsOf(to) !== decoratorsOf(former.symbol)
  );
}

/** Whether a Python method is called as `Type.method(value)`, with a receiver that was counted as an argument. */
function isCalledThroughClass(
  side: Side,
  { path, line, column, to, arguments: count }: Use,
  syntax: CallSyntax | undefined,
): boolean {
  if (languageOf(to) !== 'python' || to.kind !== 'method' || /@(?:static|class)method/.test(to.signature))
    return false;
  const front = side.sourceOf(path)?.lines[line - 1]?.slice(0, column - 1) ?? '';
  return /(?:\b_?[A-Z]\w*|\bcls|\btype\(\w+\))\.$/.test(front) && count === syntax?.arguments.length;
}

/** Whether this change edits the function that makes a call, apart from a callee that is nested in it. */
function isEditedAround({ symbol, editedLines, removedLines }: SymbolChange, { from, to }: Use): boolean {
  if (!isCallable(symbol) || !isDeclaredIn(from, symbol)) return false;
  if (!isDeclaredIn(to, symbol)) return editedLines.length + removedLines.length > 0;
  return editedLines.some(([first, last]) => first < to.startLine || last > to.endLine);
}

function checkSignature(
  inspection: Inspection,
  { use, former }: Suspect,
  syntax: CallSyntax,
): Mismatch | undefined {
  const { after, changes } = inspection;
  const language = languageOf(use.to);
  const signatureIn = (side: Side, symbol: GraphSymbol) =>
    readSignature(side.sourceOf(symbol.path), symbol, language);
  const signature = signatureIn(after, use.to);
  const isSameFunction = !!former && inspection.identity.pairs.successorOf(former.symbol) === use.to;
  if (!signature || (overloadsOf(after.graph, use.to).length > 0 && !isSameFunction)) return undefined;
  // A method that is called through its type takes the receiver as its first argument.
  const given = syntax.arguments.slice(
    typeof use.arguments === 'number' ? Math.max(0, syntax.arguments.length - use.arguments) : 0,
  );
  const call: CheckedCall = {
    name: fullName(use.to),
    language,
    isTypeChecked: isTypeChecked(use.path, language),
    syntax: { ...syntax, arguments: given },
    signature,
  };
  const old = former && signatureIn(former.origin.side, former.symbol);
  const mismatch = checkArguments(call);
  if (!old) return isLenient(use) ? undefined : mismatch;
  if (mismatch && !checkArguments({ ...call, signature: old })) return mismatch;
  const newNames = new Map(
    changes.flatMap(({ change, old: was, symbol }) =>
      change === 'renamed' && was ? [[was.name, symbol.name]] : [],
    ),
  );
  return checkOutdatedCall({
    ...call,
    former: old,
    isCallerAsync: /\basync\b|\bPromise</.test(use.from?.signature ?? ''),
    renamed: (type) => type.replace(/[\w$]+/g, (word) => newNames.get(word) ?? word),
    isAlias: (type) =>
      /^(?:typescript|python)$/.test(language) &&
      [after, former.origin.side].some(({ graph }) =>
        graph.symbolsNamed(type).some(({ kind, parent }) => !parent && /^(?:type|variable)$/.test(kind)),
      ),
    isSubtype(type, base) {
      const family = reachable(after.graph.symbolsNamed(type).filter(isType), after.graph.supers);
      return family.values().some(({ name }) => name === base);
    },
    isCallerEdited: former.origin === inspection.origin && changes.some((one) => isEditedAround(one, use)),
  });
}

/** Finds the calls that do not fit the function that they reach: by their arguments, their result or their waiting. */
export async function findWrongCalls(inspection: Inspection): Promise<Fault[]> {
  const { after, origins, unchecked } = inspection;
  const calls = listCalls(inspection);
  for (const origin of origins) await origin.load(calls.map(({ path }) => path));
  const suspects = calls.flatMap((use) => toSuspect(inspection, use) ?? []);
  await after.load(suspects.flatMap(({ use }) => [use.path, use.to.path]));
  for (const origin of origins)
    await origin.side.load(
      suspects.flatMap(({ former }) => (former?.origin === origin ? former.symbol.path : [])),
    );

  const faults: Fault[] = [];
  for (const [index, [path, own]] of [...Map.groupBy(suspects, ({ use }) => use.path)].entries()) {
    after.context.signal.throwIfAborted();
    const source = index < mostFilesParsed ? after.sourceOf(path) : undefined;
    const written =
      source &&
      (await readCalls(
        source,
        own.map(({ use }) => use),
      ));
    if (!written) unchecked.add(path);
    for (const suspect of own) {
      const { use, former } = suspect;
      const syntax = written?.get(use);
      if (isCalledThroughClass(after, use, syntax)) continue;
      const mismatch =
        checkProperty(suspect) ??
        checkCount(inspection, suspect, syntax) ??
        (syntax && checkSignature(inspection, suspect, syntax));
      if (!mismatch) continue;
      const isUntouched = former !== undefined || origins.some((origin) => origin.hasStatement(use));
      faults.push({
        kind: isUntouched ? 'caller_left_behind' : 'wrong_arguments',
        severity:
          mismatch.isSure && !hasNewDecorator(suspect) && use.confidence === 'certain' ? 'high' : 'medium',
        ...{ symbol: fullName(use.to), message: mismatch.message, site: use, about: use.to },
      });
    }
  }
  return faults;
}
