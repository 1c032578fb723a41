// jsonc-parser's own `modify` lays out the neighbouring lines again, and drops comments beside what it removes.
import { createScanner, type Node, parseTree } from 'jsonc-parser';

function splice(text: string, start: number, end: number, inserted = ''): string {
  return text.slice(0, start) + inserted + text.slice(end);
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}

/** If two properties share a name, gives the last, which is the one that a client reads. */
function propertyOf(object: Node | undefined, name: string): Node | undefined {
  return object?.children?.findLast((property) => property.children?.[0]?.value === name);
}

export function nodeAt(text: string, path: readonly string[]): Node | undefined {
  const root = parseTree(text, [], { allowTrailingComma: true });
  return path.reduce((object, name) => propertyOf(object, name)?.children?.[1], root);
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

/** Sets a property of the object at `path`, in the file's own indentation and line ends. */
export function setProperty(text: string, path: readonly string[], name: string, value: unknown): string {
  const object = nodeAt(text, path);
  if (!object) throw new Error(`There is no object at ${path.join('.')}.`);
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const lineStart = (depth: number) => (/\r?\n/.exec(text)?.[0] ?? '\n') + indent.repeat(depth);
  const newLine = lineStart(path.length + 1);
  const json = JSON.stringify(value, null, indent).replaceAll('\n', newLine);

  const existing = propertyOf(object, name)?.children?.[1];
  if (existing) return splice(text, existing.offset, endOf(existing), json);

  // It goes first, so that no other line needs a comma; but below a comment on the line of the brace.
  const inside = text.slice(object.offset + 1, endOf(object) - 1);
  const remark = /^[ \t]*(?:\/\*(?:(?!\*\/).)*\*\/[ \t]*)*(?:\/\/.*)?(?=\r?\n)/.exec(inside)?.[0] ?? '';
  const at = object.offset + 1 + remark.length;
  const after = object.children?.length ? ',' : inside === '' ? lineStart(path.length) : '';
  return splice(text, at, at, `${newLine}${JSON.stringify(name)}: ${json}${after}`);
}

/** Takes out a property with its line and its comma. Comments beside it stay. */
export function removeProperty(text: string, path: readonly string[], name: string): string {
  const object = nodeAt(text, path);
  const property = propertyOf(object, name);
  if (!object?.children || !property) return text;
  const previous = object.children[object.children.indexOf(property) - 1];
  const comma = commaAfter(text, property) ?? (previous && commaAfter(text, previous));

  const before = text.slice(0, property.offset).trimEnd().length;
  const lineBreak = /\r?\n[ \t]*$/.exec(text.slice(before, property.offset))?.[0] ?? '';
  // What follows on its line would otherwise join a comment that ends the line above.
  const joinsComment =
    /\/\/.*$/.test(text.slice(text.lastIndexOf('\n', before - 1) + 1, before)) &&
    !/^,?\r?\n/.test(text.slice(endOf(property)));
  const start = property.offset - (joinsComment ? 0 : lineBreak.length);
  const rest = text.slice(object.offset + 1, start) + text.slice(endOf(property), endOf(object) - 1);
  if (rest.trim() === '') return splice(text, object.offset, endOf(object), '{}');

  const cuts = [
    { start, end: endOf(property) },
    ...(comma === undefined ? [] : [{ start: comma, end: comma + 1 }]),
  ];
  const removed = cuts
    .sort((a, b) => b.start - a.start)
    .reduce((left, cut) => splice(left, cut.start, cut.end), text);
  return removeProperty(removed, path, name);
}
