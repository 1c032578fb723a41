import { blank } from '../../parse/blank';
import type { Parts, Span } from './template';

/**
 * Returns a component as TypeScript in which all code is at the offset that it has in the file. The scripts stay as
 * they are, and the template's expressions become the items of an array.
 */
export function asTypeScript(source: string, { scripts, steps }: Parts): string {
  const characters = blank(source).split('');
  const write = (start: number, text: string) => {
    for (let index = 0; index < text.length; index++) characters[start + index] = text.charAt(index);
  };
  const textOf = ({ startIndex, endIndex }: Span) => source.slice(startIndex, endIndex);
  for (const script of scripts) {
    write(script.startIndex, textOf(script));
    write(script.endIndex + 1, ';');
  }
  const items = steps
    .flatMap((step) => (step.kind === 'expression' || step.kind === 'error' ? step : []))
    .sort((one, other) => one.at.startIndex - other.at.startIndex);
  const runs = Map.groupBy(
    items,
    ({ at }) => scripts.filter(({ startIndex }) => startIndex < at.startIndex).length,
  );
  for (const run of runs.values()) {
    for (const item of run) {
      const text = item.kind === 'error' ? '?' : textOf(item.at);
      const hasStatements =
        item.kind === 'expression' &&
        item.isHandler &&
        /;|^\s*if\b/.test(text) &&
        source[item.at.startIndex - 2] === '=';
      const [before, after] = hasStatements ? ['_=>{', '}'] : ['', ''];
      const [open, close] = [item === run[0] ? '[' : '', item === run.at(-1) ? ']' : ','];
      const code = `${open}${before}${text}${after}${close}`;
      write(item.at.startIndex - open.length - before.length, code);
    }
  }
  return characters.join('');
}
