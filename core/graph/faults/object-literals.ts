import { fullName } from '../../schemas/graph';
import { msg } from '../../schemas/message';
import type { GraphSymbol, Use } from '../graph';
import { childInField, namedChildren, nodeAt, type OutlineNode, readOutline } from '../syntax/outline';
import type { SourceText } from '../syntax/source-text';
import { type Fault, type Inspection, siteAt } from './fault';
import { isTypeChecked, languageOf } from './languages';
import { listRequiredMembers, listTouchedTypes } from './missing-members';

const mostFiles = 100;

function returnedBy(node: OutlineNode | undefined): OutlineNode[] {
  if (!node || /function|method|class/.test(node.type)) return [];
  return node.type === 'return_statement' ? namedChildren(node) : node.children.flatMap(returnedBy);
}

/** Finds the object literals that the type at this node is declared for: a variable's value or a function's result. */
function literalsTypedBy(name: OutlineNode): OutlineNode[] {
  const type = name.parent?.type === 'generic_type' ? name.parent : name;
  if (type.parent?.type === 'satisfies_expression')
    return namedChildren(type.parent).filter((one) => one.type === 'object');
  const holder = type.parent?.type === 'type_annotation' ? type.parent.parent : undefined;
  const body = type.parent?.field === 'return_type' ? childInField(holder, 'body') : undefined;
  const values =
    body?.type === 'statement_block' ? returnedBy(body) : [body ?? childInField(holder, 'value')];
  return values
    .flatMap((value) => (value?.type === 'parenthesized_expression' ? namedChildren(value) : (value ?? [])))
    .filter((one) => one.type === 'object');
}

/** The keys of an object literal, or `undefined` if a spread or a computed key may add others. */
function keysOf(literal: OutlineNode, source: SourceText): string[] | undefined {
  const keys = namedChildren(literal).map((entry) => childInField(entry, 'key', 'name') ?? entry);
  return keys.some(({ type }) => /spread|computed/.test(type))
    ? undefined
    : keys.map((key) => source.slice(key).replace(/^["']|["']$/g, ''));
}

/** Finds the TypeScript object literals that lack a member which their declared interface requires. */
export async function findIncompleteLiterals(inspection: Inspection): Promise<Fault[]> {
  const { after, origins, near, unchecked } = inspection;
  const { graph } = after;
  const isInterface = (type: GraphSymbol) => type.kind === 'interface' && languageOf(type) === 'typescript';
  const isNewTo = (type: GraphSymbol) => (member: GraphSymbol) =>
    origins.some(({ side }) => {
      const old = side.graph.symbol(type.id);
      return old && !listRequiredMembers(side.graph, old).some(({ name }) => name === member.name);
    });
  const uses = [
    ...[...listTouchedTypes(inspection)].filter(isInterface).flatMap((type) => graph.usesOf(type)),
    ...(origins.length > 1 ? near.uses.filter(({ to }) => isInterface(to)) : []),
  ].filter(
    ({ kind, path, to }: Use) =>
      kind === 'reference' &&
      isTypeChecked(path, 'typescript') &&
      listRequiredMembers(graph, to).some(isNewTo(to)),
  );
  const byFile = [...Map.groupBy(uses, ({ path }) => path)];
  for (const [path] of byFile.splice(mostFiles)) unchecked.add(path);
  await after.load(byFile.map(([path]) => path));
  const faults: Fault[] = [];
  for (const [path, own] of byFile) {
    const source = after.sourceOf(path);
    const outline = source && (await readOutline(source, () => true));
    if (!outline) {
      unchecked.add(path);
      continue;
    }
    for (const { to, line, column, from } of own) {
      for (const literal of literalsTypedBy(nodeAt(outline.root, source.offsetAt(line, column)))) {
        const keys = keysOf(literal, source);
        for (const member of listRequiredMembers(graph, to)
          .filter(isNewTo(to))
          .filter(({ name }) => keys && !keys.includes(name))) {
          const message = msg`These objects lack ${fullName(member)}, which their type requires.`;
          const site = siteAt(path, source.lineOf(literal.start), from);
          faults.push({
            kind: 'missing_member',
            severity: 'high',
            symbol: fullName(member),
            message,
            site,
            about: member,
          });
        }
      }
    }
  }
  return faults;
}
