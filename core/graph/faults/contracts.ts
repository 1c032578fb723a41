/* A method that implements or overrides another has to keep to its name and signature. */
import { fullName } from '../../schemas/graph';
import { msg } from '../../schemas/message';
import type { GraphSymbol } from '../graph';
import type { SymbolChange } from '../identity/changes';
import { isCallable } from '../queries/symbols';
import type { Side } from '../review/side';
import { type Fault, type Inspection, siteAt } from './fault';
import { isTypeChecked, languageOf, primitiveKindOf } from './languages';
import { readSignature, readSignatures, type Signature } from './signature';

/** Whether the source itself says that a method implements something, which may be outside the repository. */
export function declaresOverride(side: Side, method: GraphSymbol): boolean {
  if (languageOf(method) !== 'rust') return /@[Oo]verride\b|\boverride\s/.test(method.signature);
  const above = side.sourceOf(method.path)?.lines.slice(0, method.startLine - 1) ?? [];
  const header = method.container ? above.findLastIndex((line) => /^\s*(?:unsafe )?impl\b/.test(line)) : -1;
  return header >= 0 && /^[^{]*\sfor\s/.test(above.slice(header).join(''));
}

/** In Go, whether a declaration such as `var _ io.Reader = &T{}` holds the method's type to an interface. */
function isAssertedInGo(side: Side, { path, container, exported }: GraphSymbol): boolean {
  const asserts = (line: string) =>
    /^\s*(?:var )?_\s+[\w.]+\s*=/.test(line) && line.split(/\W+/).includes(container ?? '');
  return exported && path.endsWith('.go') && (side.sourceOf(path)?.lines.some(asserts) ?? false);
}

/** Says how surely two signatures of one method disagree, or gives `undefined` if they may well agree. */
function disagreement(own: Signature, base: Signature, language: string): 'sure' | 'likely' | undefined {
  const required = ({ parameters }: Signature) =>
    parameters.filter(({ isOptional, gathers }) => !isOptional && !gathers).length;
  const isExact = language !== 'typescript' && language !== 'python';
  const takesAny = base.parameters.some(({ gathers }) => gathers);
  if (
    isExact
      ? own.parameters.length !== base.parameters.length
      : required(own) > base.parameters.length && !takesAny
  )
    return 'sure';
  const typesOf = ({ parameters, results }: Signature) => [
    results?.length === 0 ? 'nothing' : results?.join(),
    ...parameters.map(({ type }) => type),
  ];
  const [ours, theirs] = [typesOf(own), typesOf(base)];
  const isSimple = (type: string) => type === 'nothing' || primitiveKindOf(type) !== undefined;
  const differing = ours.flatMap((type, index) => {
    const other = theirs[index];
    return type && other && type !== other && !(index === 0 && other === 'nothing' && !isExact)
      ? [[type, other]]
      : [];
  });
  if (differing.some((pair) => pair.every(isSimple) && new Set(pair.map(primitiveKindOf)).size > 1))
    return 'sure';
  const isWaitedFor =
    own.isAsync !== base.isAsync &&
    (isExact || language === 'python' || (!!theirs[0] && isSimple(theirs[0]) && theirs[0] !== 'nothing'));
  return isWaitedFor ||
    differing.some(
      (pair) => pair.some(isSimple) && !pair.some((type) => /\||^[A-Z]$|^(?:any|unknown|Object)$/.test(type)),
    )
    ? 'likely'
    : undefined;
}

/** Compares a changed method with those that it overrode or that overrode it, and that did not change with it. */
async function checkFamily(inspection: Inspection, { old, symbol }: SymbolChange): Promise<Fault[]> {
  const { before, after, identity } = inspection;
  if (!old) return [];
  const language = languageOf(symbol);
  const relatives = [
    ...before.graph.supers(old).map((other) => ({ other, isBase: true })),
    ...before.graph.subs(old).map((other) => ({ other, isBase: false })),
  ].flatMap(({ other, isBase }) => {
    const now = identity.pairs.successorOf(other) ?? after.graph.symbol(other.id);
    return now?.signatureHash === other.signatureHash && now.name === symbol.name && isCallable(now)
      ? { now, isBase }
      : [];
  });
  await after.load(relatives.map(({ now }) => now.path));
  const [was, is] = readSignatures(inspection, old, symbol);
  return relatives.flatMap(({ now, isBase }): Fault[] => {
    const other = readSignature(after.sourceOf(now.path), now, language);
    if (!was || !is || !other) return [];
    const judge = (own: Signature) =>
      isBase ? disagreement(own, other, language) : disagreement(other, own, language);
    const isHidden = isBase && language === 'java' && old.exported && !symbol.exported;
    const verdict = isHidden ? 'sure' : !judge(was) && judge(is);
    const [method, base] = isBase ? [symbol, now] : [now, symbol];
    // In Go, a type may have had an interface's methods by chance. Elsewhere, an overload may take its place.
    const isBound = language !== 'go' && (language !== 'java' || declaresOverride(after, method));
    const isSure =
      verdict === 'sure' &&
      isBound &&
      isTypeChecked(method.path, language) &&
      after.graph.symbolsIn(base.path).filter((one) => fullName(one) === fullName(base)).length === 1;
    const message = msg`These methods no longer have the signature of ${fullName(base)}, which they implement.`;
    const site = siteAt(method.path, method.line, method);
    return verdict
      ? [
          {
            kind: 'missing_member',
            severity: isSure ? 'high' : 'medium',
            symbol: fullName(base),
            message,
            site,
            about: base,
          },
        ]
      : [];
  });
}

/** Checks a method whose contract is outside the repository, and so cannot have changed with it. */
function checkOutsideContract(inspection: Inspection, { change, old, symbol }: SymbolChange): Fault[] {
  const { before, after, identity } = inspection;
  if (!old || before.graph.supers(old).length > 0) return [];
  const language = languageOf(old);
  const isBound = (side: Side, method: GraphSymbol) =>
    declaresOverride(side, method) || isAssertedInGo(side, method);
  if (!isBound(before, old)) return [];
  const message = msg`${fullName(old)} implemented a method from outside this repository, and no longer matches it.`;
  const fault = (at: GraphSymbol): Fault[] => [
    {
      kind: 'missing_member',
      severity: 'medium',
      symbol: fullName(old),
      message,
      site: siteAt(at.path, at.line, at),
    },
  ];
  if (change === 'removed') {
    // An override may simply be dropped, but a block that implements a trait and is now empty lacks its method.
    const lines = after.sourceOf(identity.pairs.newPaths.get(old.path) ?? old.path)?.text ?? '';
    const isLeftEmpty =
      language === 'rust' && new RegExp(`\\sfor ${old.container}\\b[^{]*\\{\\s+\\}`).test(lines);
    const holder = after.graph.symbolsNamed(old.container ?? '')[0];
    if (language === 'go')
      return holder && isAssertedInGo(after, old) ? fault({ ...holder, path: old.path }) : [];
    return isLeftEmpty
      ? fault({ ...old, line: lines.slice(0, lines.search(/\sfor [^{]*\{\s+\}/)).split('\n').length })
      : [];
  }
  if (
    !isBound(after, symbol) ||
    after.graph.supers(symbol).length > 0 ||
    !identity.pairs.isInPlace(old, symbol)
  )
    return [];
  const [was, is] = readSignatures(inspection, old, symbol);
  const isHidden = old.exported && !symbol.exported;
  return change === 'renamed' || isHidden || (was && is && disagreement(is, was, language))
    ? fault(symbol)
    : [];
}

/** Checks the places that take a changed function as a value, where it has to fit a type that the graph does not check. */
async function checkValueUses(inspection: Inspection, { old, symbol }: SymbolChange): Promise<Fault[]> {
  const { after, origin } = inspection;
  if (!old) return [];
  const language = languageOf(symbol);
  const [was, is] = readSignatures(inspection, old, symbol);
  if (!was || !is || !disagreement(is, was, language)) return [];
  const uses = after.graph
    .usesOf(symbol)
    .filter(({ kind, confidence }) => kind === 'reference' && confidence === 'certain');
  await origin.load(uses.map(({ path }) => path));
  await after.load(uses.map(({ path }) => path));
  const message = msg`${fullName(symbol)} has a new signature, and is still passed as a value in these places.`;
  return uses
    .filter((use) => origin.hasStatement(use) && !/^(?:export|module\.exports)/.test(after.statementAt(use)))
    .map((site) => ({
      kind: 'caller_left_behind',
      severity: 'medium',
      symbol: fullName(symbol),
      message,
      site,
      about: symbol,
    }));
}

/** Finds the methods that no longer fit the interface, trait or base that they implement. */
export async function findBrokenContracts(inspection: Inspection): Promise<Fault[]> {
  const faults: Fault[] = [];
  for (const one of inspection.changes) {
    const { change, old, hasNewSignature } = one;
    if (hasNewSignature && isCallable(one.symbol)) faults.push(...(await checkValueUses(inspection, one)));
    if (old?.kind !== 'method' || !(hasNewSignature || change === 'removed' || change === 'renamed'))
      continue;
    faults.push(
      ...checkOutsideContract(inspection, one),
      ...(hasNewSignature ? await checkFamily(inspection, one) : []),
    );
  }
  return faults;
}
