import { fullName } from '../../schemas/graph';
import { msg } from '../../schemas/message';
import type { Graph, GraphSymbol } from '../graph';
import { isBodiless, isCallable, isType, withMembers } from '../queries/symbols';
import { reachable } from '../reachable';
import { type Fault, type Inspection, siteAt } from './fault';
import { languageOf } from './languages';

/** Every object has these. */
const universal = /^(?:equals|hashCode|toString|clone|constructor|new|\(\)|\[\])$/;
const pythonMarkers = /^(?:\w+\.)?(?:ABC|Generic|Protocol|object|metaclass=.*)$/;

function isAbstract(member: GraphSymbol): boolean {
  const { signature, parent, name } = member;
  const front = signature.slice(
    0,
    Math.max(0, signature.lastIndexOf(name, signature.indexOf('(', signature.indexOf(name)) >>> 0)),
  );
  if (/\babstract(?:method)?\b/.test(front)) return true;
  if (parent?.kind !== 'interface' || /\b(?:static|default)\b/.test(front) || signature.includes(`${name}?`))
    return false;
  return isBodiless(member) || (member.kind === 'field' && languageOf(member) === 'typescript');
}

/** Whether a base that the graph cannot see, or generated code, may supply members. */
function mayInheritFromOutside(graph: Graph, type: GraphSymbol): boolean {
  const { signature } = type;
  const classes = graph.supers(type).filter(({ kind }) => kind === 'class');
  const language = languageOf(type);
  if (language === 'python') {
    const written =
      /\bclass \w+(?:\[.*?\])?\((.*)\)/
        .exec(signature)?.[1]
        ?.replace(/\[.*?\]+/g, '')
        .split(',') ?? [];
    return (
      written.filter((base) => base.trim() && !pythonMarkers.test(base.trim())).length >
      graph.supers(type).length
    );
  }
  if (language === 'rust' || type.kind === 'interface') return false;
  const header = signature.replace(/<[^<>]*(?:<[^<>]*>[^<>]*)*>/g, '');
  if (/@(?:Data|Getter|Setter|Value|Delegate)\b|\bby\b|\bpartial\b/.test(header)) return true;
  return classes.length === 0 && (/\bextends\b/.test(header) || /\s:\s*\w+\(/.test(header));
}

function requiredBy(graph: Graph, type: GraphSymbol): GraphSymbol[] {
  return graph
    .symbolsIn(type.path)
    .filter((member) => member.parent === type && isAbstract(member) && !universal.test(member.name));
}

/** Lists the members that every value of an interface has, with those of its bases. */
export function listRequiredMembers(graph: Graph, type: GraphSymbol): GraphSymbol[] {
  return [...reachable([type], graph.supers)].flatMap((base) => requiredBy(graph, base));
}

/** Lists the members that a type's bases require and that it has from nowhere. */
function findLacking(graph: Graph, type: GraphSymbol): GraphSymbol[] {
  const language = languageOf(type);
  const family = [...reachable([type], graph.supers)];
  const isConcrete =
    (type.kind === 'class' || type.kind === 'enum') &&
    !/\b(?:abstract|sealed|declare)\s/.test(type.signature);
  if (!isConcrete || language === 'go' || family.some((one) => mayInheritFromOutside(graph, one))) return [];
  const countsParameters = /^(?:java|rust|csharp|kotlin)$/.test(language);
  const provides = (wanted: GraphSymbol) => (other: GraphSymbol) =>
    !isAbstract(other) &&
    (other.parent && isType(other.parent)
      ? family.includes(other.parent)
      : family.some(({ name }) => other.container === name)) &&
    (!countsParameters || !other.arity || other.arity.max === wanted.arity?.max);
  // Most are provided in the family's own files, which spares opening every file that declares the name.
  const paths = [...new Set(family.map(({ path }) => path))];
  const nearby = Map.groupBy(paths.flatMap(graph.symbolsIn), ({ name }) => name);
  return family
    .slice(1)
    .flatMap((base) => requiredBy(graph, base))
    .filter((member) => !nearby.get(member.name)?.some(provides(member)))
    .filter((member) => !graph.symbolsNamed(member.name).some(provides(member)));
}

/** The types that a change touches, by their declaration or by a member, with all their subtypes. */
export function listTouchedTypes({ after: { graph }, changes, identity }: Inspection): Set<GraphSymbol> {
  const holdersOf = (member: GraphSymbol | undefined, isOld: boolean) => {
    if (member?.parent) return (isOld ? identity.pairs.successorOf(member.parent) : member.parent) ?? [];
    return member?.container ? graph.symbolsNamed(member.container) : [];
  };
  const touched = changes
    .filter(
      ({ change, hasNewSignature }) => hasNewSignature || (change !== 'body' && change !== 'formatting'),
    )
    .flatMap(({ change, symbol, old }) =>
      [change === 'removed' ? [] : [symbol, holdersOf(symbol, false)], holdersOf(old, true)].flat(2),
    );
  // A class that is written inside a function changes as part of that function.
  const nested = changes.flatMap(({ symbol, isEdited, change }) =>
    isEdited && change !== 'removed' && !isType(symbol) ? withMembers(graph, symbol) : [],
  );
  return new Set(
    [...new Set([...touched, ...nested])]
      .filter(isType)
      .flatMap((type) => [...reachable([type], graph.subs)]),
  );
}

function toFault(type: GraphSymbol, member: GraphSymbol, isSure: boolean): Fault {
  const message = msg`These types lack ${fullName(member)}, which they have to implement.`;
  const site = siteAt(type.path, type.line, type);
  return {
    kind: 'missing_member',
    severity: isSure ? 'high' : 'medium',
    symbol: fullName(member),
    message,
    site,
    about: member,
  };
}

/** In Go, a type implements an interface by having its methods. This finds the types that have stopped doing so. */
function findLostImplementations({ after: { graph }, origins }: Inspection, type: GraphSymbol): Fault[] {
  const earlier = origins.flatMap(({ side }) => {
    const old = side.graph.symbol(type.id);
    if (!old) return [];
    return old.kind === 'interface'
      ? side.graph.subs(old).map((sub) => [sub.id, type.id])
      : side.graph.supers(old).map((base) => [type.id, base.id]);
  });
  return earlier.flatMap((ids) => {
    const [sub, base] = ids.map((id) => graph.symbol(id));
    if (!sub || base?.kind !== 'interface' || sub.kind === 'interface' || graph.supers(sub).includes(base))
      return [];
    const has = (wanted: GraphSymbol) =>
      graph
        .symbolsNamed(wanted.name)
        .some(({ container, arity }) => container === sub.name && arity?.min === wanted.arity?.min);
    const member = graph
      .symbolsIn(base.path)
      .find((one) => one.parent === base && isCallable(one) && !has(one));
    // It is certainly used as the interface if a declaration names both, or a function that gives one makes it.
    const uses = graph.usesOf(base);
    const isUsedAsIt = graph
      .usesOf(sub)
      .some(({ path, line, from }) =>
        uses.some(
          (use) =>
            use.path === path &&
            (use.line === line ||
              (from &&
                use.line === from.line &&
                from.container !== sub.name &&
                new RegExp(`\\) \\(?(?:\\w+\\.)?${base.name}\\b`).test(from.signature))),
        ),
      );
    return member ? toFault(sub, member, isUsedAsIt) : [];
  });
}

/** In Rust, a trait can be implemented for a type that the repository does not declare, such as `char`. */
function findForeignImplementations({ after: { graph }, origins }: Inspection, trait: GraphSymbol): Fault[] {
  const isNew = ({ id }: GraphSymbol) =>
    origins.some(({ side }) => side.graph.symbol(trait.id) && !side.graph.symbol(id));
  const required = requiredBy(graph, trait);
  const own = new Set(graph.subs(trait).map(({ name }) => name));
  return graph.usesOf(trait).flatMap(({ kind, path, line }) => {
    const following = graph.symbolsIn(path).filter((symbol) => symbol.line > line && !symbol.parent);
    const { container, name } = following[0] ?? {};
    if (
      kind !== 'implements' ||
      !container ||
      own.has(container) ||
      !required.some((member) => member.name === name)
    )
      return [];
    return required
      .filter((member) => isNew(member) && !following.some((other) => other.name === member.name))
      .map((member) => ({ ...toFault(trait, member, true), site: siteAt(path, line) }));
  });
}

/** Finds the types that do not implement a member which an interface, a trait or an abstract base requires. */
export function findMissingMembers(inspection: Inspection): Fault[] {
  const { after, origins } = inspection;
  const { graph } = after;
  return [...listTouchedTypes(inspection)].flatMap((type) => {
    if (languageOf(type) === 'go') return findLostImplementations(inspection, type);
    if (languageOf(type) === 'rust' && type.kind === 'interface')
      return findForeignImplementations(inspection, type);
    const lacking = findLacking(graph, type);
    if (lacking.length === 0) return [];
    const known = origins.flatMap(({ side }) =>
      side.graph
        .symbolsNamed(type.name)
        .filter((old) => fullName(old) === fullName(type))
        .flatMap((old) => findLacking(side.graph, old).map(({ name }) => name)),
    );
    // Python objects only when such a class is instantiated, and a base may leave the member to its subclasses.
    const isPython = languageOf(type) === 'python';
    const isCreated = graph
      .usesOf(type)
      .some(({ kind, confidence }) => kind === 'call' && confidence === 'certain');
    if (isPython && !isCreated && graph.subs(type).length > 0) return [];
    return lacking
      .filter(({ name }) => !known.includes(name))
      .map((member) => toFault(type, member, !isPython || isCreated));
  });
}
