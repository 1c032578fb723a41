import { secretMask } from './masking';

const anyBytes = '(?-u:.*)';
const repeats = String.raw`(?:[*+?]|\{\d+(?:,\d*)?\})*`;
/** One ASCII character that stands for itself, and is not one of a mask's brackets. */
const plain = String.raw`(?:[ !-#%-',\-/->@-Z_-z~]|\\[ -/:;=?@\\^_\x60{-~])`;
const characterClass = String.raw`\[\^?(?!\^)\]?(?:\\.|[^\\[\]])+\]`;

const part = new RegExp(
  [
    `(?<text>(?:${plain}(?![*+?{]))+)`,
    String.raw`(?<frame>\(\?i\)|\(\?:|\((?!\?)|\)${repeats}|[|^$])`,
    String.raw`(?<digit>\\d|\[[\d-]+\])(?<times>${repeats})`,
    String.raw`(?:${plain}|${characterClass}|\\[wWDsSbBAzt<>[\]]|[.\]]|\P{ASCII})${repeats}`,
  ].join('|'),
  'guy',
);

/**
 * A looser expression, which a line's own bytes match whenever the line matches once it is decoded and masked.
 * It keeps only what neither step can have written. `null` if that is nothing, or the syntax is not known here.
 */
export function outlineOf(expression: string): string | null {
  let [outline, read, isTelling] = ['', 0, false];
  for (const { 0: source, groups = {} } of expression.matchAll(part)) {
    const { text, frame, digit, times } = groups;
    const kept = digit
      ? String.raw`(?:${digit}|(?-u:[\x80-\xFF].*))${times}`
      : text && !secretMask.includes(text.replace(/\\(.)/g, '$1').toLowerCase()) && text;
    outline += kept || frame || anyBytes;
    read += source.length;
    isTelling ||= Boolean(kept);
  }
  return isTelling && read === expression.length ? outline : null;
}
