/* A Python dataclass and a Rust struct are built from their fields, so a change to those changes every construction. */
import { msg } from '../../schemas/message';
import type { GraphSymbol, Use } from '../graph';
import type { Side } from '../review/side';
import { childInField, namedChildren, nodeAt, type OutlineNode, readOutline } from '../syntax/outline';
import { checkArguments } from './call-rules';
import { type CallSyntax, readCalls } from './call-syntax';
import type { Fault, Inspection } from './fault';
import { languageOf } from './languages';
import { listTouchedTypes } from './missing-members';
import type { Parameter } from './signature';

const mostFiles = 100;

/** The fields that a construction gives values to, or `undefined` if the type is not built from its fields alone. */
function fieldsOf(side: Side, type: GraphSymbol | undefined): Parameter[] | undefined {
  const source = type && side.sourceOf(type.path);
  if (type?.kind !== 'class' || !source) return undefined;
  const members = side.graph.symbolsIn(type.path).filter(({ parent }) => parent === type);
  const isPython = languageOf(type) === 'python';
  const isRecord =
    /@(?:\w+\.)?dataclass\b(?![^)]*(?:init|kw_only)=).*class \w+:|class \w+\((?:\w+\.)?NamedTuple\)/.test(
      type.signature,
    );
  if (
    isPython
      ? !isRecord || members.some(({ kind }) => kind === 'constructor')
      : !/\bstruct\b/.test(type.signature)
  )
    return undefined;
  const textOf = ({ startLine, endLine }: GraphSymbol) => source.lines.slice(startLine - 1, endLine).join('');
  if (/KW_ONLY|init=False|#\[cfg/.test(textOf(type))) return undefined;
  return members
    .filter(
      (member) => member.kind === 'field' && (!isPython || /^\s*\w+\s*:(?!.*ClassVar)/.test(textOf(member))),
    )
    .map((member) => ({
      ...{ name: member.name, type: '', gathers: undefined, passed: undefined },
      isOptional:
        isPython &&
        textOf(member).includes('=') &&
        !/=\s*(?:\w+\.)?field\((?![^)]*default)/.test(textOf(member)),
    }));
}

/** Reads Rust's `Point { x: 1, y }` as a call with keywords. */
async function readStructLiterals(
  side: Side,
  path: string,
  uses: readonly Use[],
): Promise<Map<Use, CallSyntax> | undefined> {
  const source = side.sourceOf(path);
  const outline = source && (await readOutline(source, () => true));
  if (!outline) return undefined;
  const found = new Map<Use, CallSyntax>();
  for (const use of uses) {
    let node: OutlineNode | undefined = nodeAt(outline.root, source.offsetAt(use.line, use.column));
    while (node?.field === 'name' && node.parent?.type !== 'struct_expression') node = node.parent;
    const entries = node?.field === 'name' ? namedChildren(childInField(node.parent, 'body')) : undefined;
    if (!entries || entries.some(({ type }) => type === 'attribute_item')) continue;
    const named = entries.filter(({ type }) => type !== 'base_field_initializer');
    const given = named.map((entry) => ({
      keyword: source.slice(childInField(entry, 'field') ?? entry),
      literal: undefined,
      isCall: false,
    }));
    found.set(use, {
      arguments: given,
      hasSpread: named.length < entries.length,
      result: 'used',
      receivers: undefined,
    });
  }
  return found;
}

/** Finds the constructions that fit a type's fields in some origin, and no longer do. */
export async function findWrongConstructions(inspection: Inspection): Promise<Fault[]> {
  const { after, origins, near, unchecked } = inspection;
  const isRecord = (type: GraphSymbol) => type.kind === 'class' && /^(?:python|rust)$/.test(languageOf(type));
  const namesIn = (side: Side, { id, path }: GraphSymbol) =>
    side.graph
      .symbolsIn(path)
      .flatMap(({ parent, kind, name, signatureHash }) =>
        parent?.id === id && kind === 'field' ? name + signatureHash : [],
      )
      .join();
  const hasChanged = (type: GraphSymbol) =>
    origins.some(({ side }) => side.graph.symbol(type.id) && namesIn(side, type) !== namesIn(after, type));
  const types = new Set([
    ...listTouchedTypes(inspection),
    ...(origins.length > 1 ? near.uses.map(({ to }) => to) : []),
  ]);
  const uses = [...types]
    .filter((type) => isRecord(type) && hasChanged(type))
    .flatMap((type) => after.graph.usesOf(type));
  const byFile = [
    ...Map.groupBy(
      uses.filter(({ confidence, kind }) => confidence === 'certain' && kind !== 'import'),
      ({ path }) => path,
    ),
  ];
  for (const [path] of byFile.splice(mostFiles)) unchecked.add(path);
  await after.load(byFile.map(([path]) => path));
  for (const side of [after, ...origins.map((origin) => origin.side)])
    await side.load(uses.map(({ to }) => to.path));

  const faults: Fault[] = [];
  for (const [path, own] of byFile) {
    const source = after.sourceOf(path);
    const calls = own.filter(({ kind }) => kind === 'call');
    const written = path.endsWith('.rs')
      ? await readStructLiterals(after, path, own)
      : source && (await readCalls(source, calls));
    if (!written) unchecked.add(path);
    for (const [use, syntax] of written ?? []) {
      const check = (side: Side) => {
        const parameters = fieldsOf(side, side.graph.symbol(use.to.id));
        // Rust's rules for these are Python's for keywords.
        const call = { name: use.to.name, language: 'python', isTypeChecked: true, syntax };
        return (
          parameters &&
          (checkArguments({
            ...call,
            signature: { parameters, results: undefined, resultText: '', isAsync: false },
          }) ??
            'fits')
        );
      };
      const mismatch = check(after);
      if (!mismatch || mismatch === 'fits' || !origins.some(({ side }) => check(side) === 'fits')) continue;
      const message = msg`The fields of ${use.to.name} changed, and it is still built with the old ones.`;
      faults.push({
        kind: 'caller_left_behind',
        severity: 'high',
        symbol: use.to.name,
        message,
        site: use,
        about: use.to,
      });
    }
  }
  return faults;
}
