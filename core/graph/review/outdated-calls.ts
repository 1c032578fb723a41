import { fullName, type Risk } from '../../schemas/graph';
import { type Message, msg } from '../../schemas/message';
import type { Arity } from '../facts';
import type { Graph, GraphSymbol, Use } from '../graph';
import { dialectOf } from '../parse/file-type';
import type { Change } from './match';
import { riskAt } from './risk';
import { headOf, isUpdated, type Sides, squeezed, statementAt } from './text';

const primitive = /\b(?:string|String|str|number|boolean|bool|int|long|float|double)\b/;

function accepts({ min, max }: Arity, count: number): boolean {
  return count >= min && count <= (max ?? Infinity);
}

/** In C and C++, a function's prototypes and its definition. */
function twinsOf(graph: Graph, symbol: GraphSymbol): GraphSymbol[] {
  if (!dialectOf(symbol.path)?.language.includes) return [];
  return graph
    .symbolsNamed(symbol.name)
    .filter(
      (other) =>
        other.declarationOnly !== symbol.declarationOnly &&
        fullName(other) === fullName(symbol) &&
        other.arity?.max === symbol.arity?.max,
    );
}

/** Default arguments stand only on the prototype. */
function arityIn(graph: Graph, symbol: GraphSymbol): Arity | undefined {
  const { arity } = symbol;
  const least = twinsOf(graph, symbol).map((twin) => twin.arity?.min ?? Infinity);
  return arity && { ...arity, min: Math.min(arity.min, ...least) };
}

/** The calls of each function with a new signature. A prototype that changed alone has its definition's. */
export function callsToCheck(graph: Graph, changes: readonly Change[]): Map<Change, Use[]> {
  const changed = new Map(changes.flatMap((one) => (one.change === 'signature' ? [[one.symbol, one]] : [])));
  return new Map(
    Array.from(changed, ([symbol, one]) => {
      const definitions = symbol.declarationOnly
        ? twinsOf(graph, symbol).filter((twin) => !changed.has(twin))
        : [];
      const uses = [symbol, ...definitions].flatMap((callee) => graph.usesOf(callee));
      return [one, uses.filter(({ kind }) => kind === 'call')];
    }),
  );
}

/** The parameters as written, without their defaults or a receiver. */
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

/** The first position at which an argument now means something else. */
function firstShifted(before: readonly string[], after: readonly string[]): number {
  const shifted = before.findIndex((text, index) => {
    const successor = after[index];
    if (successor === undefined || squeezed(successor) === squeezed(text)) return false;
    const [type, newType] = [text, successor].map((one) => primitive.exec(one)?.[0]);
    return (
      after.includes(text) || before.includes(successor) || (!!type && !!newType && !successor.includes(type))
    );
  });
  return shifted < 0 ? Infinity : shifted;
}

/** The names of the parameters that Python's callers can no longer pass by keyword. */
function lostKeywords(before: readonly string[], after: readonly string[]): string[] {
  const [had = [], has = []] = [before, after].map((list) =>
    list.map((text) => text.split(':')[0]?.trim() ?? ''),
  );
  return has.some((name) => name.startsWith('**')) ? [] : had.filter((name) => !has.includes(name));
}

function tooManyOrFew(name: string): Message {
  return msg`${name} has a new signature, and these calls pass a number of arguments that it no longer takes.`;
}

/** A type's first constructor, and the overloads that outlive a removed one, get calls that were written for another. */
export function callsTakenOver(changes: readonly Change[], graph: Graph): Risk[] {
  const heirs = changes.flatMap(({ change, symbol }) => {
    if (change === 'removed')
      return graph.symbolsIn(symbol.path).filter((other) => fullName(other) === fullName(symbol));
    // A struct keeps the constructors that its compiler writes.
    const isFirst =
      change === 'added' &&
      symbol.kind === 'constructor' &&
      !/\bstruct\b/.test(symbol.parent?.signature ?? '');
    return isFirst ? symbol : [];
  });
  return [...new Set(heirs)].flatMap((heir) => {
    const arity = dialectOf(heir.path)?.language.includes ? undefined : heir.arity;
    const broken = graph
      .usesOf(heir)
      .filter(
        ({ kind, confidence, arguments: count }) =>
          arity &&
          kind === 'call' &&
          confidence === 'certain' &&
          typeof count === 'number' &&
          !accepts(arity, count),
      );
    return riskAt('caller_left_behind', 'high', heir, tooManyOrFew(fullName(heir)), broken);
  });
}

/** Calls that were written for a function's old signature, and do not suit the new one. */
export function callersLeftBehind({ symbol, old }: Change, calls: readonly Use[], sides: Sides): Risk[] {
  const [arity, oldArity] = [arityIn(sides.after.graph, symbol), old && arityIn(sides.before.graph, old)];
  if (!old || !arity || !oldArity) return [];
  const name = fullName(symbol);
  const namesakes = sides.after.graph.symbolsNamed(symbol.name);
  const overloads = namesakes.filter(
    (other) => other.id !== symbol.id && fullName(other) === name && other.path === symbol.path,
  );
  // A match by name alone means something only if the name is this function's alone.
  const believed = calls.filter(({ confidence }) => confidence === 'certain' || namesakes.length === 1);
  const counted = believed.filter(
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
