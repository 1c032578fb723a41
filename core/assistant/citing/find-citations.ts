import type { Nodes } from 'mdast';
import type { Ledger } from '../ledger';
import { descendants, type Span, spanOf } from './markdown-tree';
import {
  dashPattern,
  hasOurScheme,
  linesPattern,
  type Reference,
  readAddress,
  readLines,
  schemePattern,
  tidyPath,
} from './written-citation';

interface FoundReference extends Span {
  reference: Reference;
}

const longestPath = 300;
/** A link that Markdown does not take for one, since it is unclosed or not encoded; or a bare address. */
const brokenLink = new RegExp(
  String.raw`(?:\[((?:\\.|[^[\]\\\n]){0,300})\] ?[(（])?(${schemePattern}(?:[^\n?:]{0,300}\?(?:[\w=&;%#.…-]*[\w…])?|[^\s)\x60]*[^\s)\x60.,;]|))([)）])?`,
  'gi',
);
/** After a space, a number goes on the list only if no words follow it, as they do in `a.ts:3, 2 times`. */
const comma = String.raw`(?:[,、]|(?:, |，)(?=\d+(?:${dashPattern}\d|[,.;)，。）]| *(?:[|\n]|$))))`;
const plainLines = new RegExp(
  String.raw`(?:[:：]|#(?=L))(${linesPattern}(?:${comma}${linesPattern})*)(?::\d+)?(?![A-Za-z]|\.\d)`,
  'gu',
);
/** Web frameworks name folders `[id]` and `(shop)`. */
const pathLike = /(?:[\p{L}\p{N}_./\\@+$%:-]|[([][\w.[\]-]*[)\]](?=\/))*$/u;
/** These tell `cart.ts:3` from `user.age:18` and `example.com:443`, for a file that no tool has named. */
const fileName =
  /\/[^/]*\.[a-z]\w*$|(?:^|\/)(?:Makefile|Dockerfile|Gemfile|Rakefile|LICENSE|README)$|.\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kts?|scala|swift|[ch](?:pp)?|cc|cs|php|dart|lua|exs?|vue|svelte|s?css|html|xml|json|ya?ml|toml|ini|md|rst|txt|sql|sh|gradle|proto|tf)$/i;

/** The path that a text ends in. One that the ledger knows may hold spaces and brackets. */
function pathAtEnd(text: string, ledger: Ledger): string | undefined {
  for (let start = Math.max(0, text.length - longestPath); start < text.length; start++) {
    const [before, name] = [text.charAt(start - 1), text.slice(start)];
    // Chinese sets no space before a name.
    const isInsideName =
      /[A-Za-z\d./\\+$-]/.test(before) ||
      (/[\p{L})\]_]/u.test(before) && /^[/\\]/.test(name)) ||
      (/\p{L}/u.test(before) && /^[^!-~]/.test(name)) ||
      (before === '_' && /\w/.test(text.charAt(start - 2)));
    if (!isInsideName && ledger.pathsEndingIn(tidyPath(name)).length > 0) return name;
  }
  const word = pathLike.exec(text.slice(-longestPath))?.[0] ?? '';
  const name = word.replace(/^.*:|^\p{Script=Han}+(?=[A-Za-z])/u, '');
  return !word.includes('://') && fileName.test(name) ? name : undefined;
}

function plainReferences(text: string, ledger: Ledger): FoundReference[] {
  let from = 0;
  return [...text.matchAll(plainLines)].flatMap(({ 0: whole, 1: ranges = '', index }) => {
    const name = pathAtEnd(text.slice(from, index), ledger);
    from = index + whole.length;
    if (!name) return [];
    const span = { start: index - name.length, end: from };
    if (text[span.start - 1] === '[' && text[span.end] === ']')
      Object.assign(span, { start: span.start - 1, end: ++from });
    return ranges.split(/[,，、]/).map((range, position) => ({
      ...(position === 0 ? span : { start: from, end: from }),
      reference: { paths: [tidyPath(name)], lines: readLines(range) },
    }));
  });
}

function shifted(found: readonly FoundReference[], by: number): FoundReference[] {
  return found.map(({ start, end, reference }) => ({ start: start + by, end: end + by, reference }));
}

/** Runs `search` on the text between the spans that are taken, which are in order. */
function between(text: string, taken: readonly Span[], search: (gap: string) => FoundReference[]) {
  return [...taken, { start: text.length }].flatMap(({ start }, index) => {
    const from = taken[index - 1]?.end ?? 0;
    return shifted(search(text.slice(from, start)), from);
  });
}

function referencesInText(text: string, ledger: Ledger): FoundReference[] {
  const links = [...text.matchAll(brokenLink)].map(
    ({ 0: whole, 1: label, 2: address = '', 3: closing, index }) => ({
      start: index,
      end: index + whole.length - (closing && label === undefined ? 1 : 0),
      reference: readAddress(address, label),
    }),
  );
  const plain = between(text, links, (gap) => plainReferences(gap, ledger));
  return [...links, ...plain].sort((one, other) => one.start - other.start);
}

function referencesInLink(node: Nodes, address: string, ledger: Ledger): FoundReference[] {
  const label = descendants(node).map((part) => ('value' in part ? part.value : ''));
  const reference = readAddress(address, label.join(''));
  const isFile = reference.paths.some((path) => fileName.test(path) || ledger.pathsEndingIn(path).length > 0);
  const isOurs = hasOurScheme(address) || (!/^\w+:\/\//.test(address) && isFile && reference.lines);
  return isOurs ? [{ ...spanOf(node), reference }] : [];
}

/** Code in backticks is a citation only if it holds nothing else. */
function referencesInCode(node: Nodes & { value: string }, ledger: Ledger): FoundReference[] {
  const found = referencesInText(node.value, ledger);
  const covered = found.reduce((sum, { start, end }) => sum + end - start, 0);
  if (covered !== node.value.length) return [];
  const { start, end } = spanOf(node);
  return found.map(({ reference }, position) => ({ start: position === 0 ? start : end, end, reference }));
}

const notProse = new Set([
  'code',
  'inlineCode',
  'link',
  'linkReference',
  'definition',
  'image',
  'imageReference',
  'html',
]);

function outermost(node: Nodes): Nodes[] {
  if (notProse.has(node.type)) return [node];
  return 'children' in node ? node.children.flatMap(outermost) : [];
}

/**
 * Everything that a reader would take for a citation, in order; with `linksOnly`, just our own links. Prose is
 * searched as it was written, since Markdown reads emphasis into a name such as `__init__.py`.
 */
export function findReferences(markdown: string, tree: Nodes, ledger: Ledger, linksOnly: boolean) {
  const nodes = outermost(tree);
  const definitions = nodes.filter((node) => node.type === 'definition');
  const inNodes = nodes.flatMap((node) => {
    if (node.type === 'inlineCode') return linksOnly ? [] : referencesInCode(node, ledger);
    const link =
      node.type === 'linkReference' ? definitions.find((one) => one.identifier === node.identifier) : node;
    if (node.type === 'definition' || (link?.type !== 'link' && link?.type !== 'definition')) return [];
    return referencesInLink(node, link.url, ledger);
  });
  const inProse = linksOnly
    ? []
    : between(markdown, nodes.map(spanOf), (gap) => referencesInText(gap, ledger));
  return [...inNodes, ...inProse].sort((one, other) => one.start - other.start || one.end - other.end);
}
