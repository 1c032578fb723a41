import type { Fold } from '../core/schemas/reading-plan';

/** A file's lines with one real edit, and the numbers of the lines on which it is. */
interface Planted {
  lines: string[];
  at: number[];
}

type Planter = (lines: readonly string[], index: number, path: string) => Planted | undefined;

function replacing(pattern: RegExp, replace: (found: string) => string): Planter {
  return (lines, index) => {
    const edited = lines[index]?.replace(pattern, replace);
    return edited === undefined || edited === lines[index]
      ? undefined
      : { lines: lines.with(index, edited), at: [index + 1] };
  };
}

const opposites: Record<string, string> = {
  '==': '!=',
  '===': '!==',
  '<': '>',
  '>': '<',
  '+': '-',
  '-': '+',
  '*': '+',
  '&&': '||',
  '||': '&&',
  and: 'or',
  or: 'and',
};
const statement = /^\s+[\w.]+(?: [\w.]+)?(?: :?= |\().*[\w)\];'"]$/;

/** Ways to edit one line, each of which changes what the code means or says. */
export const planters = {
  number: replacing(/(?<![\w.])\d+(?![\w.])/, (digits) => String(Number(digits) + 1)),
  string: replacing(/(?<=[ (]["'])\w/, (letter) => ` ${letter}`),
  comment: replacing(/(?<=(?:^\s*\*|\/\/|#) )(?=\w)/, () => 'not '),
  operator: replacing(/(?<= )(?:===?|[<>+*-]|&&|\|\||and|or)(?= )/, (sign) => opposites[sign] ?? sign),
  name: replacing(
    /(?<=[ .(])(?!(?:if|for|while|switch|catch|func|function|in|and|or|not)\()[a-z]\w+(?=\()/,
    (name) => `${name}Other`,
  ),
  indentation(lines, index, path) {
    const indentOf = (line = '') => line.search(/\S/);
    const [above, own, below] = [lines[index - 1], lines[index] ?? '', lines[index + 1]];
    const endsBlock =
      indentOf(own) >= 8 && indentOf(above) === indentOf(own) && indentOf(below) < indentOf(own);
    const header = lines
      .slice(0, index)
      .findLast((line) => indentOf(line) >= 0 && indentOf(line) < indentOf(own));
    const isStatement = statement.test(own) && !/[,(]$/.test(above ?? '') && !/^\s*[)\]}]/.test(below ?? '');
    return path.endsWith('.py') && endsBlock && isStatement
      ? { lines: lines.with(index, own.slice(indentOf(own) - indentOf(header))), at: [index + 1] }
      : undefined;
  },
  order(lines, index) {
    const [one = '', other = ''] = lines.slice(index, index + 2);
    return one !== other && statement.test(one) && statement.test(other)
      ? { lines: lines.toSpliced(index, 2, other, one), at: [index + 1, index + 2] }
      : undefined;
  },
} satisfies Record<string, Planter>;

/** The numbers of the added, or of the removed, lines that these folds hide. */
export function hiddenLines(folds: readonly Fold[], side: 'added' | 'removed'): Set<number> {
  return new Set(folds.flatMap(({ parts }) => parts.flatMap((part) => part[side])));
}
