import { blank } from '../../parse/blank';
import { codeLinesOf } from './cells';

/**
 * Decodes JSON's escapes, and pads each run of them to its old length. A Python escape such as `\'` stays in one
 * piece.
 */
const decoded = (text: string) =>
  text.replace(/(?:\\\\[^\\]?|\\u.{4}|\\.)+/g, (run) =>
    String(JSON.parse(`"${run}"`))
      .replace(/(?!\t)\p{Cc}/gu, ' ')
      .padEnd(run.length),
  );

/** Replaces IPython's own syntax by a number. The statement that `%time` or `%timeit` measures is kept. */
function withoutMagic(line: string): string {
  if (/"""|'''/.test(line)) return line;
  return line
    .replace(/(?<=^\s*)%time(?:it)?(?: +-[nrp] ?\d+| +-\w+)* +(?=\S)/, (magic) => '0;'.padEnd(magic.length))
    .replace(/(?<=^[\w, ]+=\s*)%time +/, blank)
    .replace(
      /(?<=^\s*(?:[\w, ]+=\s*)?)(?:%%?[A-Za-z]|!(?!=)).*|(?<=^\s*)(?:\?.*|[\w.*]+\?\??\s*$)|^(?:pip|conda|cd|ls|\$) [\w./-].*/,
      (magic) => '0'.padEnd(magic.length),
    );
}

/**
 * Returns a notebook's code as Python, with each name at the offset that it has in the file. A form feed takes the
 * place of each line's opening quote, since Python counts indentation from there.
 */
export function preprocess(json: string): string {
  const parts: string[] = [];
  let end = 0;
  let isContinued = false;
  for (const { start, text } of codeLinesOf(json) ?? []) {
    const gap = blank(json.slice(end, start - 1));
    // A notebook may have several lines of code, or all of them, on one line of the file.
    const lineBreak = gap.includes('\n') ? gap : gap.replace(' ', '\n');
    const code = withoutMagic(decoded(text));
    // A line that ends in a backslash is joined to the next, so the backslash moves to the end of the file's line.
    parts.push(isContinued ? gap.replace(/ (?=\r?\n)/g, '\\') : lineBreak, '\f', code.replace(/\\ $/, '  '));
    isContinued = code.endsWith('\\ ') && !code.includes('#');
    end = start + text.length;
  }
  return `${parts.join('')}\n`;
}
