/* Gives one spelling to literals that have the same value, so that a formatter's choice of quotes is no edit. */
import type { OutlineNode } from '../syntax/outline';

const eitherQuote = new Set(['typescript', 'python', 'dart']);
const quoted = /^([a-z]{0,3})("""|'''|"|')(.*)\2$/is;

/** Whether whitespace inside this node is part of the program. */
export function isTextual({ type, isNamed }: OutlineNode): boolean {
  return (
    isNamed &&
    /string|heredoc|nowdoc|template_lit|regex|text_block|char(?:acter)?_literal/.test(type) &&
    !/^(?:concatenated|chained)/.test(type)
  );
}

export function hasInterpolation({ children }: OutlineNode): boolean {
  return children.some(({ type }) => /interpolat|substitution/.test(type));
}

function isDocstring({ parent }: OutlineNode): boolean {
  const holder = parent?.type === 'expression_statement' ? parent.parent : parent;
  const first = holder?.children.find(({ isNamed, type }) => isNamed && type !== 'comment');
  return (
    /^(?:block|module)$/.test(holder?.type ?? '') &&
    first?.start === parent?.start &&
    parent?.children.length === 1
  );
}

/** Removes the indentation that a docstring's lines share, as Python's own tools do before they show it. */
function withoutMargin(text: string): string {
  const [first = '', ...rest] = text.split('\n').map((line) => line.trimEnd());
  const margin = rest.reduce((least, line) => (line ? Math.min(least, line.search(/\S/)) : least), Infinity);
  return [first, ...rest.map((line) => line.slice(margin))].join('\n').trim();
}

/** The text of a part of a string, with an escaped quote the same as a plain one. */
function withPlainQuotes(text: string): string {
  return text.replace(/\\(.)/gs, (pair, sign: string) => (sign === '"' || sign === "'" ? sign : pair));
}

export function canonicalString(node: OutlineNode, written: string, language: string): string {
  // Python and JavaScript read a line end in a literal as a line feed, whatever the file has.
  const text = eitherQuote.has(language) ? written.replaceAll('\r\n', '\n') : written;
  const [, prefix = '', quote, content = ''] = quoted.exec(text) ?? [];
  const isPlain = /^(?:ruby|php)$/.test(language) && !/[\\$#]/.test(content);
  if (!quote || !(eitherQuote.has(language) || isPlain)) return text;
  const flags = [...prefix.toLowerCase().replace('u', '')].sort().join('');
  const value = flags.includes('r') ? content : withPlainQuotes(content);
  return `${flags}"${language === 'python' && isDocstring(node) ? withoutMargin(value) : value}"`;
}

/** JSX drops the whitespace around a line break, and joins the lines with a space. */
function canonicalJsxText(text: string): string {
  return text
    .split(/[ \t]*\r?\n\s*/)
    .filter(Boolean)
    .join(' ');
}

export function canonicalLeaf({ type }: OutlineNode, text: string, language: string): string {
  if (type === 'jsx_text') return canonicalJsxText(text);
  if (language === 'python' && (type === 'string_start' || type === 'string_end'))
    return text.toLowerCase().replace(/["']+/, '"');
  if (language === 'typescript' && type === 'number' && /^[\d.]+$/.test(text) && text.includes('.'))
    return text.replace(/^\./, '0.').replace(/\.?0*$/, '') || '0';
  if (/^(?:number|integer|float|int_literal|float_literal)$/.test(type))
    return text.toLowerCase().replace(/^\./, '0.').replace(/\.$/, '.0');
  return text;
}

/** The words of a comment, without the signs that open it and its lines, so that wrapping it changes nothing. */
export function wordsOfComment(text: string): string[] {
  return text.replace(/^\s*(?:\/\/+|\/\*+|\*+(?!\/)|#+)|\*+\/\s*$/gm, ' ').match(/\S+/g) ?? [];
}
