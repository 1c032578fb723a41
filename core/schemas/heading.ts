import { cutAt } from './text';

const longestHeading = 160;
/** These limits bound the work on a minified line or on a file that is one huge literal. */
const longestLine = 400;
const linesSearched = 3000;
const signatureLines = 30;

const modifiers = String.raw`(?:(?:export|default|declare|public|private|protected|internal|static|abstract|final|sealed|partial|open|override|async|suspend|inline|unsafe|extern|const|readonly|data|local|mutating|pub(?:\(\w+\))?|@\w+)\s+)*`;
const keywordDeclaration = new RegExp(
  String.raw`^${modifiers}(?:function\*?|defp?|defmodule|fn|func|fun|sub|class|struct|enum|interface|trait|impl|module|namespace|object|record|protocol|extension)(?:\s+[\p{L}_$*(<\x60]|<)`,
  'u',
);
const namedFunction = new RegExp(
  String.raw`^${modifiers}(?:(?:let|var)\s+)?[\p{L}\w$#.]+\s*(?::[^=]+)?[=:]\s*(?:async\s*)?(?:function\b.*\{|(?:<[^(]*>)?\(.*=>\s*[{(]?|\w+\s*=>\s*[{(]?)$`,
  'u',
);
/** In these languages a function starts with a keyword, so `name(x) {` is a call or a pattern. */
const keywordLanguage = /\.(?:py|rb|rs|go|php|kts?|swift|scala|exs?|lua)$/;
const testCase = /^(?:describe|it|test)(?:\.\w+)*\(['"`]/;
const statement =
  /^(?:if|else|for|foreach|while|do|switch|case|try|catch|using|lock|synchronized|return|await|yield|throw|new|function)\b/;
const nameThenParameters =
  /^(?:[\p{L}\w$#@:~*&<>[\],?\s]|\.(?=.*\s.*\())*[\p{L}\w$>]\s*(?:=\s*(?:async\s*)?)?\(/u;
const afterParameters = /^(?:\s*(?:\{|throws\b)|[ \t]*(?::|->|=>|(?:const|noexcept|override|where|async)\b))/;
const ignoredLine =
  /^(?:$|\/[/*]|\*(?:\s|\/|$)|#(?![\w$]+\s*\(.*\{$)|--|@\S+$|@[\w.]+\(|(?:public|private|protected):$)/;
/** Matches the end of a signature that began on an earlier line, or a brace on its own line. */
const continuation = /^(?:[)\]}>{]|where\b|throws\b|end$)/;

function indentOf(line: string): number {
  return (/^[ \t]*/.exec(line)?.[0] ?? '').replaceAll('\t', '    ').length;
}

function codeOf(line = ''): string {
  return line.slice(0, longestLine).trim();
}

/**
 * Checks whether a line starts a method that has no keyword. What follows the parameters distinguishes it
 * from a call.
 */
function startsMethod(lines: readonly string[], index: number): boolean {
  const code = codeOf(lines[index]);
  const opening = nameThenParameters.exec(code)?.[0];
  if (!opening || statement.test(code) || code.endsWith(';')) return false;
  const rest = lines
    .slice(index, index + signatureLines)
    .map(codeOf)
    .join('\n')
    .slice(opening.length);
  let depth = 1;
  for (const { 0: parenthesis, index: at } of rest.matchAll(/[()]/g)) {
    depth += parenthesis === '(' ? 1 : -1;
    if (depth === 0) return afterParameters.test(rest.slice(at + 1));
  }
  return false;
}

function declares(path: string, lines: readonly string[], index: number): boolean {
  const code = codeOf(lines[index]);
  if (keywordDeclaration.test(code)) return true;
  if (keywordLanguage.test(path)) return /^(?:\w+ )*(?:init|constructor)\b.*[{(]$/.test(code);
  return namedFunction.test(code) || testCase.test(code) || startsMethod(lines, index);
}

/**
 * Finds the enclosing function or class by walking up to less indented lines. If there is none, it returns
 * the outermost block's first line.
 */
function enclosingDeclaration(path: string, lines: readonly string[], start: number): string {
  let below = indentOf(lines[start] ?? '') + 1;
  let outermost = '';
  for (let index = start; index >= Math.max(0, start - linesSearched) && below > 0; index--) {
    const indent = indentOf(lines[index] ?? '');
    if (indent >= below) continue;
    const code = codeOf(lines[index]);
    if (ignoredLine.test(code)) continue;
    if (declares(path, lines, index)) return code;
    const opensBlock = /[{([:]$/.test(code);
    if (continuation.test(code)) below = indent + 1;
    // A line of a multi-line string can be unindented without closing any block.
    else if (indent > 0 || opensBlock || index === start) below = indent;
    if (opensBlock && indent === 0 && !continuation.test(code) && !statement.test(code)) outermost = code;
  }
  return outermost;
}

function enclosingSection(lines: readonly string[], start: number): string {
  let heading = '';
  let isInFence = false;
  for (const line of lines.slice(0, start + 1)) {
    if (/^\s*(?:```|~~~)/.test(line)) isInFence = !isInFence;
    else if (!isInFence && /^#{1,6} /.test(line)) heading = line.trim();
  }
  return heading;
}

/**
 * Returns the first line of the function, class or section that encloses some changed lines. Line numbers
 * count from 1.
 */
export function headingOf(path: string, lines: readonly string[], changed: readonly number[]): string {
  if (/\.(?:txt|rst|csv|tsv|lock)$/i.test(path)) return '';
  const indexes = changed.map((line) => line - 1);
  const isTelling = (index: number) =>
    ![ignoredLine, continuation].some((kind) => kind.test(codeOf(lines[index])));
  const start =
    indexes.find(isTelling) ?? indexes.find((index) => codeOf(lines[index]) !== '') ?? indexes[0] ?? 0;
  const isMarkdown = /\.(?:md|mdx|markdown)$/i.test(path);
  const heading = isMarkdown ? enclosingSection(lines, start) : enclosingDeclaration(path, lines, start);
  return cutAt(heading.replace(/\s*\{$/, ''), longestHeading);
}
