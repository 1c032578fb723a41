import { type Attribute, type Dialect, endOfBraces } from '../component/markup';
import { type Step, spanAt } from '../component/template';

/** Reads what is between the braces of a tag such as `{#each items as item (item.id)}`, which starts at `start`. */
function readBlock(text: string, start: number): Step[] {
  const [head = '', keyword] = /^\s*([#:/@](?:else if|\w+))/.exec(text) ?? [];
  const rest = text.slice(head.length);
  const expression = (from = 0, to = rest.length): Step[] =>
    /\S/.test(rest.slice(from, to))
      ? [{ kind: 'expression', at: spanAt(start + head.length + from, to - from) }]
      : [];
  const [open, close] = [{ kind: 'open' }, { kind: 'close' }] as const;
  switch (keyword) {
    case '#each': {
      const as = [...rest.matchAll(/\sas\s/g)].findLast(
        ({ index }) => !/\([^)]*$/.test(rest.slice(0, index)),
      )?.index;
      const end = as ?? /,\s*\w+\s*(?:\([\s\S]*\))?\s*$|$/.exec(rest)?.index ?? rest.length;
      const key = /(?<=[\w$}\]]\s*)\([\s\S]*\)\s*$/.exec(rest.slice(end));
      const keyStart = key ? end + key.index : rest.length;
      const pattern = rest.slice(as === undefined ? end : end + 4, keyStart);
      return [...expression(0, end), open, { kind: 'bind', pattern, to: 'element' }, ...expression(keyStart)];
    }
    case '#await': {
      const [tail = '', word, pattern = ''] = /\s(then|catch)(\s[^()]*)?$/.exec(rest) ?? [];
      return [
        ...expression(0, rest.length - tail.length),
        open,
        { kind: 'bind', pattern, to: word === 'then' ? 'await' : 'unknown' },
      ];
    }
    case ':then':
    case ':catch':
      return [close, open, { kind: 'bind', pattern: rest, to: 'unknown' }];
    case '#snippet':
      return [open, { kind: 'bind', pattern: rest.replace(/^[^(]*/, ''), to: 'unknown' }];
    case '@const': {
      const equals = /^\s*(?:\{[\s\S]*?\}|\[[\s\S]*?\]|)[^=]*=/.exec(rest)?.[0] ?? '';
      return [...expression(equals.length), { kind: 'bind', pattern: equals.slice(0, -1), to: 'value' }];
    }
    default:
      if (keyword?.startsWith('/')) return [close];
      if (keyword?.startsWith(':')) return [close, open, ...expression()];
      return keyword?.startsWith('#') ? [open, ...expression()] : expression();
  }
}

function readCode(source: string, start: number, steps: Step[]): number {
  const end = endOfBraces(source, start);
  if (end === undefined) steps.push({ kind: 'error', at: spanAt(start + 1, 1) });
  else steps.push(...readBlock(source.slice(start + 1, end - 1), start + 1));
  return end ?? source.length;
}

function readAttribute(source: string, { name, nameAt, valueAt }: Attribute): Step[] {
  const [, directive = '', target = ''] = /^(\w+):([\w$]+)/.exec(name) ?? [];
  const value = valueAt ? source.slice(valueAt.startIndex, valueAt.endIndex) : '';
  if (directive === 'let')
    return [{ kind: 'bind', pattern: value.replace(/^\{|\}$/g, '') || target, to: 'unknown' }];
  const steps: Step[] = [];
  const at = spanAt(nameAt.startIndex + directive.length + 1, target.length);
  if (/^(?:use|transition|in|out|animate)$/.test(directive))
    steps.push({ kind: 'name', name: target, at, use: 'call' });
  else if (!valueAt && /^(?:bind|class|style)$/.test(directive))
    steps.push({ kind: 'name', name: target, at, use: 'reference' });
  for (let index = value.indexOf('{'); valueAt && index >= 0; )
    index = value.indexOf('{', readCode(source, valueAt.startIndex + index, steps) - valueAt.startIndex);
  const isHandler = /^on(?::|[a-z]+$)/.test(name);
  return steps.map((step) => (step.kind === 'expression' ? { ...step, isHandler } : step));
}

export const dialect: Dialect = {
  opening: '\\{',
  hasBraces: true,
  isOpaque: () => false,
  readCode,
  readTag(source, at, attributes, steps) {
    if (/^[A-Z]|\./.test(source.slice(at.startIndex, at.endIndex))) steps.push({ kind: 'tag', at });
    steps.push(...attributes.flatMap((attribute) => readAttribute(source, attribute)));
  },
};
