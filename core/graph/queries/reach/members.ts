import { fullName } from '../../../schemas/graph';
import { msg } from '../../../schemas/message';
import type { Graph, GraphSymbol } from '../../graph';
import { isPrivateToFile } from '../../resolve/unit';
import { perGraph } from '../per-graph';
import { isDeclaredIn, outsideUsesOf } from '../symbols';
import { fitsInformalProtocol, isCalledImplicitly } from './implicit';
import { type Link, linkFrom, linkOfUse } from './link';
import { declarationOf, hasOutsideBase, ownersOf, withBases, withSubtypes } from './owners';
import { isDecorated } from './registration';
import { requestLinks } from './requests';

/** The types that share an object with this one: its bases, its subtypes, and their other bases. */
export const relativesOf = perGraph(
  (graph, type: GraphSymbol) =>
    new Set(withSubtypes(graph, type).flatMap((subtype) => withBases(graph, subtype))),
);

/**
 * Returns the uses of a relative's member of the same name, where the graph knows of no overriding. A subtype may
 * fulfil an interface with a method that it inherits, and a property may replace a base's field.
 */
function inheritedLinks(graph: Graph, member: GraphSymbol, owner: GraphSymbol): Link[] {
  const [relatives, subtypes] = [relativesOf(graph, owner), withSubtypes(graph, owner)];
  if (relatives.size === subtypes.length) return [];
  const namesakes = graph.symbolsNamed(member.name).filter((other) => other !== member && other.container);
  // The uses of a method already include those of the methods that it overrides.
  const overridden = member.kind === 'method' ? withBases(graph, member) : [];
  return namesakes
    .filter((other) => !overridden.includes(other))
    .filter((other) => ownersOf(graph, other).some((type) => relatives.has(type) && !subtypes.includes(type)))
    .flatMap((other) => outsideUsesOf(graph, other))
    .map((use) => ({ ...linkOfUse(use), confidence: 'possible', needs: [owner] }));
}

/** A property's getter and setter share a name, and a use of it is resolved to only one of them. */
function accessorLinks(graph: Graph, member: GraphSymbol): Link[] {
  if (member.kind !== 'field') return [];
  return graph
    .symbolsIn(member.path)
    .filter((other) => other !== member && other.name === member.name && other.parent === member.parent)
    .map((other) => linkFrom(other));
}

/** Most objects are never printed, so `__repr__` is reached only by a `repr` in a file that uses its type. */
function reprLinks(graph: Graph, owner: GraphSymbol): Link[] {
  const users = new Set(
    withSubtypes(graph, owner).flatMap((type) => graph.usesOf(type).map(({ path }) => path)),
  );
  return graph
    .unresolvedNamed('repr')
    .filter(({ path, from }) => users.has(path) && from?.name !== '__repr__')
    .map((use) => ({ ...linkOfUse({ ...use, confidence: 'possible' }), needs: [owner] }));
}

function linksFromOwner(graph: Graph, member: GraphSymbol, owner: GraphSymbol, isUsed: boolean): Link[] {
  const doubt = msg`A test reaches ${owner.name}, and outside code may call ${fullName(member)}.`;
  if (member.name === '__repr__') return [...reprLinks(graph, owner), linkFrom(owner, doubt)];
  if (isCalledImplicitly(graph, member)) return [linkFrom(owner)];
  if (member.kind === 'constructor')
    return [
      linkFrom(
        owner,
        isUsed ? msg`A test reaches ${owner.name}, and may construct it indirectly.` : undefined,
      ),
    ];
  const mayOverride =
    !/^[^(=]*\bprivate\b|^#/.test(member.signature) &&
    (fitsInformalProtocol(member) || withSubtypes(graph, owner).some((type) => hasOutsideBase(graph, type)));
  const isHook = isDecorated(member) || mayOverride;
  return isHook && member.kind !== 'variable' ? [linkFrom(owner, doubt)] : [];
}

/** Returns the links to a member that may be called without being named, or under another type's name. */
export function memberLinks(graph: Graph, member: GraphSymbol, isUsed: boolean): Link[] {
  const owners = ownersOf(graph, member);
  if (owners.length === 0 && isCalledImplicitly(graph, member)) {
    const doubt = msg`${fullName(member)} is called without being named, on a type that the graph does not hold.`;
    return [linkFrom(member.parent ?? member.path, doubt)];
  }
  return owners.flatMap((owner) => [
    ...linksFromOwner(graph, member, owner, isUsed),
    ...accessorLinks(graph, member),
    ...(member.kind === 'constructor' || isPrivateToFile(member) ? [] : inheritedLinks(graph, member, owner)),
  ]);
}

const membersOf = (graph: Graph, type: GraphSymbol) =>
  graph.symbolsIn(type.path).filter(({ parent }) => parent === type);

export function staticMembersOf(graph: Graph, type: GraphSymbol): GraphSymbol[] {
  return membersOf(graph, type).filter((member) => declarationOf(member).fact.static);
}

/** A type is in use if one of its static members is, or if a route that it handles is requested. */
export function typeLinks(graph: Graph, type: GraphSymbol): Link[] {
  const requests = membersOf(graph, type)
    .flatMap((member) => graph.routesTo(member))
    .flatMap((route) => requestLinks(graph, route));
  const uses = staticMembersOf(graph, type)
    .flatMap((member) => outsideUsesOf(graph, member))
    .filter(({ confidence, from }) => confidence === 'certain' && !isDeclaredIn(from, type))
    .map(linkOfUse);
  return [...uses, ...requests];
}
