import { fullName, type Risk } from '../../schemas/graph';
import { type Message, msg } from '../../schemas/message';
import type { Arity } from '../facts';
import type { Graph, GraphSymbol, Use } from '../graph';
import { fileTypeOf } from '../parse/file-type';
import type { SymbolChange } from './match';
import { riskAt } from './risk';
import { headOf, isUpdated, type ReviewSides, statementAt, withoutFormatting } from './text';

const primitive = /\b(?:string|String|str|number|boolean|bool|int|long|float|double)\b/;

function accepts({ min, max }: Arity, count: number): boolean {
  return count >= min && count <= (max ?? Infinity);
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

/**
 * Returns the calls of each function whose signature changed. If only a prototype changed, the calls of its
 * definition are included.
 */
export function callsToCheck(graph: Graph, changes: readonly SymbolChange[]): Map<SymbolChange, Use[]> {
  const changed = new Map(changes.flatMap((one) => (one.change === 'signature' ? [[one.symbol, one]] : [])));
  return new Map(
    Array.from(changed, ([symbol, one]) => {
      const definitions = symbol.declarationOnly
        ? otherDeclarationsOf(graph, symbol).filter((twin) => !changed.has(twin))
        : [];
      const uses = [symbol, ...definitions].flatMap((callee) => graph.usesOf(callee));
      return [one, uses.filter(({ kind }) => kind === 'call')];
    }),
  );
}

/** Splits a function's header into its parameters, without their defaults or a receiver. */
function parametersOf(head: string): string[] {
  const parameters = [''];
  let depth = 0;
  for (const sign of head.slice(head.indexOf('(') + 1).replace(/[=-]>/g, '→')) {
    depth += Number('([{<'.includes(sign)) - Number(')]}>'.includes(sign));
    if (depth < 0) break;
    parameters.push(...(sign === ',' && depth === 0 ? [''] : [parameters.pop() + sign]));
  }
  return parameters
    .map((text) =>
      text
        .replace(/=.*|\?/gs, '')
        .replace(/\s+/g, ' ')
        .trim(),
    )
    .filter((text) => text !== '' && !/^(?:&?(?:mut )?self|cls|this)\b/.test(text));
}

/** Returns the first position at which a parameter changed its order or its type. */
function firstShifted(before: readonly string[], after: readonly string[]): number {
  const shifted = before.findIndex((text, index) => {
    const successor = after[index];
    if (successor === undefined || withoutFormatting(successor) === withoutFormatting(text)) return false;
    const [type, newType] = [text, successor].map((one) => primitive.exec(one)?.[0]);
    return (
      after.includes(text) || before.includes(successor) || (!!type && !!newType && !successor.includes(type))
    );
  });
  return shifted < 0 ? Infinity : shifted;
}

/** Returns the parameters that Python callers can no longer pass by keyword. */
function lostKeywords(before: readonly string[], after: readonly string[]): string[] {
  const [had = [], has = []] = [before, after].map((list) =>
    list.map((text) => text.split(':')[0]?.trim() ?? ''),
  );
  return has.some((name) => name.startsWith('**')) ? [] : had.filter((name) => !has.includes(name));
}

function tooManyOrFew(name: string): Message {
  return msg`${name} has a new signature, and these calls pass a number of arguments that it no longer takes.`;
}

/**
 * Finds calls that now reach a different function and have the wrong number of arguments for it. That happens
 * when a type gets its first constructor, or when an overload is removed.
 */
export function redirectedCallRisks(changes: readonly SymbolChange[], graph: Graph): Risk[] {
  const targets = changes.flatMap(({ change, symbol }) => {
    if (change === 'removed')
      return graph.symbolsIn(symbol.path).filter((other) => fullName(other) === fullName(symbol));
    // A struct keeps the constructors that its compiler generates.
    const isFirst =
      change === 'added' &&
      symbol.kind === 'constructor' &&
      !/\bstruct\b/.test(symbol.parent?.signature ?? '');
    return isFirst ? symbol : [];
  });
  return [...new Set(targets)].flatMap((target) => {
    const arity = fileTypeOf(target.path)?.language.includes ? undefined : target.arity;
    const broken = graph
      .usesOf(target)
      .filter(
        ({ kind, confidence, arguments: count }) =>
          arity &&
          kind === 'call' &&
          confidence === 'certain' &&
          typeof count === 'number' &&
          !accepts(arity, count),
      );
    return riskAt('caller_left_behind', 'high', target, tooManyOrFew(fullName(target)), broken);
  });
}

/** Finds calls that were written for a function's old signature and do not fit the new one. */
export function outdatedCallRisks(
  { symbol, old }: SymbolChange,
  calls: readonly Use[],
  sides: ReviewSides,
): Risk[] {
  const [arity, oldArity] = [arityIn(sides.after.graph, symbol), old && arityIn(sides.before.graph, old)];
  if (!old || !arity || !oldArity) return [];
  const name = fullName(symbol);
  const sameNamed = sides.after.graph.symbolsNamed(symbol.name);
  const overloads = sameNamed.filter(
    (other) => other.id !== symbol.id && fullName(other) === name && other.path === symbol.path,
  );
  // A possible call counts only if no other symbol has this name.
  const credible = calls.filter(({ confidence }) => confidence === 'certain' || sameNamed.length === 1);
  const counted = credible.filter(
    ({ arguments: count }) =>
      typeof count === 'number' &&
      accepts(oldArity, count) &&
      !overloads.some((other) => other.arity && accepts(other.arity, count)),
  );
  const { broken = [], fitting = [] } = Object.groupBy(counted, (use) =>
    accepts(arity, use.arguments ?? 0) ? 'fitting' : 'broken',
  );
  const untouched = fitting.filter((use) => use.confidence === 'certain' && !isUpdated(sides, use));
  const before = parametersOf(headOf(sides.before, old));
  const after = parametersOf(headOf(sides.after, symbol));
  const isPython = sides.after.graph.file(symbol.path)?.language === 'python';
  const keywordsOf = (use: Use): string[] =>
    (isPython && statementAt(sides.after, use).match(/(?<=[(,]\s*)\w+(?=\s*=[^=])/g)) || [];
  const [position, lost] = [firstShifted(before, after), lostKeywords(before, after)];
  const isAsync = ({ signature }: GraphSymbol) => /\basync\b|\bPromise</.test(signature);
  const unawaited =
    isAsync(symbol) && !isAsync(old)
      ? untouched.filter((use) => !/\b(?:await|return|void|then)\b|=>/.test(statementAt(sides.after, use)))
      : [];
  const finding = (uses: Use[], message: Message, isSure = false) =>
    riskAt('caller_left_behind', isSure ? 'high' : 'medium', symbol, message, uses);
  return [
    finding(
      broken,
      tooManyOrFew(name),
      broken.some(({ confidence }) => confidence === 'certain'),
    ),
    finding(
      untouched.filter((use) => (use.arguments ?? 0) - keywordsOf(use).length > position),
      msg`The parameters of ${name} changed in order or type, and these calls were not changed with them.`,
    ),
    finding(
      untouched.filter((use) => keywordsOf(use).some((keyword) => lost.includes(keyword))),
      msg`These calls name a parameter that ${name} no longer has.`,
    ),
    finding(unawaited, msg`${name} is asynchronous now, and these calls do not wait for it.`),
  ].flat();
}
