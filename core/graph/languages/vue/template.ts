import type { Attribute, Dialect } from '../component/markup';
import { camelCase, pascalCase, type Span, type Step, spanAt } from '../component/template';

const builtInDirective = /^v-(?:if|else|else-if|for|show|model|html|text|once|memo|cloak|pre|on|bind|slot)$/;
const slot = /^(?:#|v-slot|slot-scope$)/;

/** The elements that a component might be named after. `<table>` is never the component `Table`. */
const htmlElements = new Set(
  `a abbr address area article aside audio b base blockquote body br button canvas caption code col colgroup data
  dd details dialog div dl dt em embed fieldset figure footer form head header hr html i iframe image img input label
  legend li line link main map mark menu meta meter nav object ol option output p path picture pre progress script
  search section select slot small source span strong style summary svg switch table tbody td template text textarea
  tfoot th thead time title tr track ul video view`.split(/\s+/),
);

function readLoop(source: string, { startIndex, endIndex }: Span): Step[] {
  const [head = '', pattern = ''] =
    /^([\s\S]*?)\s+(?:in|of)\s/.exec(source.slice(startIndex, endIndex)) ?? [];
  return [
    { kind: 'expression', at: { startIndex: startIndex + head.length, endIndex } },
    { kind: 'bind', pattern, to: 'element' },
  ];
}

function readAttribute(source: string, { name, nameAt, valueAt }: Attribute): Step[] {
  const [, directive, argument = ''] = /^(v-[\w-]+|[:@#.]):?([^.]*)/.exec(name) ?? [];
  const steps: Step[] = [];
  if (!directive) return steps;
  if (directive.startsWith('v-') && !builtInDirective.test(directive)) {
    const at = spanAt(nameAt.startIndex, directive.length);
    steps.push({
      kind: 'name',
      name: `v${pascalCase(directive.slice(2))}`,
      at,
      use: 'reference',
      isOptional: true,
    });
  }
  const argumentAt = spanAt(nameAt.startIndex + name.indexOf(argument, directive.length), argument.length);
  // `:title` alone is short for `:title="title"`, and `:[key]` takes its name from a variable.
  if (/^\[\w+\]$/.test(argument))
    steps.push({
      kind: 'name',
      name: argument.slice(1, -1),
      at: spanAt(argumentAt.startIndex + 1, argument.length - 2),
      use: 'reference',
    });
  else if (!valueAt && argument && (directive === ':' || directive === 'v-bind'))
    steps.push({ kind: 'name', name: camelCase(argument), at: argumentAt, use: 'reference' });
  if (valueAt && !slot.test(name) && /\S/.test(source.slice(valueAt.startIndex, valueAt.endIndex)))
    steps.push({ kind: 'expression', at: valueAt, isHandler: directive === '@' || directive === 'v-on' });
  return steps;
}

export const dialect: Dialect = {
  opening: '\\{\\{',
  hasBraces: false,
  isOpaque: (name, depth, has) => (depth === 0 ? name !== 'template' : has('v-pre')),

  readCode(source, start, steps) {
    const end = source.indexOf('}}', start + 2);
    if (end < 0) return start + 2;
    steps.push({ kind: 'expression', at: { startIndex: start + 2, endIndex: end } });
    return end + 2;
  },

  readTag(source, at, attributes, steps) {
    // A loop's variables are seen by the element's other attributes, and a slot's only by its children.
    for (const { name, valueAt } of attributes)
      if (name === 'v-for' && valueAt) steps.push(...readLoop(source, valueAt));
    if (!htmlElements.has(source.slice(at.startIndex, at.endIndex))) steps.push({ kind: 'tag', at });
    steps.push(
      ...attributes.flatMap((attribute) =>
        attribute.name === 'v-for' ? [] : readAttribute(source, attribute),
      ),
    );
    for (const { name, valueAt } of attributes)
      if (slot.test(name) && valueAt)
        steps.push({
          kind: 'bind',
          pattern: source.slice(valueAt.startIndex, valueAt.endIndex),
          to: 'unknown',
        });
  },
};
