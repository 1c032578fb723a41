import type { Nodes } from 'mdast';
import type { Ledger } from '../ledger';
import { descendants, type MarkdownSpan, spanOf } from './markdown-tree';
import {
  dashPattern,
  hasOurScheme,
  linesPattern,
  normalizePath,
  parseAddress,
  parseLineRange,
  schemePattern,
  splitVersion,
  type WrittenCitation,
} from './written-citation';

interface FoundCitation extends MarkdownSpan {
  written: WrittenCitation;
}

const longestPath = 300;
/** Matches a bare citation URI, or a link that Markdown rejects because it is unclosed or not encoded. */
const brokenLink = new RegExp(
  String.raw`(?:\[((?:\\.|[^[\]\\\n]){0,300})\] ?[(（])?(${schemePattern}(?:[^\n?:]{0,300}\?(?:[\w=&;%#.…-]*[\w…])?|[^\s)\x60]*[^\s)\x60.,;]|))([)）])?`,
  'gi',
);
/**
 * Matches the separator in a list of lines. After a space, a number continues the list only if no words
 * follow it, unlike in `a.ts:3, 2 times`.
 */
const comma = String.raw`(?:[,、]|(?:, |，)(?=\d+(?:${dashPattern}\d|[,.;)，。）]| *(?:[|\n]|$))))`;
const plainLines = new RegExp(
  String.raw`(?:[:：]|#(?=L))(${linesPattern}(?:${comma}${linesPattern})*)(?::\d+)?(?![A-Za-z]|\.\d)`,
  'gu',
);
/**
 * Matches a path at the end of a text. It allows brackets, because web frameworks name folders `[id]` and
 * `(shop)`.
 */
const pathLike = /(?:[\p{L}\p{N}_./\\@+$%:-]|[([][\w.[\]-]*[)\]](?=\/))*$/u;
/**
 * Recognizes a file name that no tool has returned, to tell `cart.ts:3` from `user.age:18` and
 * `example.com:443`.
 */
export const fileName =
  /\/[^/]*\.[a-z]\w*$|(?:^|\/)(?:Makefile|Dockerfile|Gemfile|Rakefile|LICENSE|README)$|.\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kts?|scala|swift|[ch](?:pp)?|cc|cs|php|dart|lua|exs?|vue|svelte|s?css|html|xml|json|ya?ml|toml|ini|md|rst|txt|sql|sh|gradle|proto|tf)$/i;

/** Returns the path at the end of a text. A path that the ledger knows may contain spaces and brackets. */
function pathAtEnd(text: string, ledger: Ledger): string | undefined {
  for (let start = Math.max(0, text.length - longestPath); start < text.length; start++) {
    const [before, name] = [text.charAt(start - 1), text.slice(start)];
    // Chinese has no space before a name.
    const isInsideName =
      /[A-Za-z\d./\\+$-]/.test(before) ||
      (/[\p{L})\]_]/u.test(before) && /^[/\\]/.test(name)) ||
      (/\p{L}/u.test(before) && /^[^!-~]/.test(name)) ||
      (before === '_' && /\w/.test(text.charAt(start - 2)));
    if (!isInsideName && ledger.pathsEndingIn(normalizePath(name)).length > 0) return name;
  }
  const word = pathLike.exec(text.slice(-longestPath))?.[0] ?? '';
  const name = word.replace(/^.*:|^\p{Script=Han}+(?=[A-Za-z])/u, '');
  return !word.includes('://') && fileName.test(name) ? name : undefined;
}

function plainCitations(text: string, ledger: Ledger): FoundCitation[] {
  let from = 0;
  return [...text.matchAll(plainLines)].flatMap(({ 0: whole, 1: ranges = '', index }) => {
    const before = text.slice(from, index);
    const { path: bare, ...version } = splitVersion(before);
    const name = pathAtEnd(bare, ledger);
    from = index + whole.length;
    if (!name) return [];
    const span = { start: index - (before.length - bare.length) - name.length, end: from };
    if (text[span.start - 1] === '[' && text[span.end] === ']')
      Object.assign(span, { start: span.start - 1, end: ++from });
    return ranges.split(/[,，、]/).map((range, position) => ({
      ...(position === 0 ? span : { start: from, end: from }),
      written: { paths: [normalizePath(name)], lines: parseLineRange(range), ...version },
    }));
  });
}

function shifted(found: readonly FoundCitation[], by: number): FoundCitation[] {
  return found.map(({ start, end, written }) => ({ start: start + by, end: end + by, written }));
}

/** Runs `search` on the gaps between the `taken` spans, which must be in order. */
function between(text: string, taken: readonly MarkdownSpan[], search: (gap: string) => FoundCitation[]) {
  return [...taken, { start: text.length }].flatMap(({ start }, index) => {
    const from = taken[index - 1]?.end ?? 0;
    return shifted(search(text.slice(from, start)), from);
  });
}

function citationsInText(text: string, ledger: Ledger): FoundCitation[] {
  const links = [...text.matchAll(brokenLink)].map(
    ({ 0: whole, 1: label, 2: address = '', 3: closing, index }) => ({
      start: index,
      end: index + whole.length - (closing && label === undefined ? 1 : 0),
      written: parseAddress(address, label),
    }),
  );
  const plain = between(text, links, (gap) => plainCitations(gap, ledger));
  return [...links, ...plain].sort((one, other) => one.start - other.start);
}

function citationsInLink(node: Nodes, address: string, ledger: Ledger): FoundCitation[] {
  const label = descendants(node).map((part) => ('value' in part ? part.value : ''));
  const written = parseAddress(address, label.join(''));
  const isFile = written.paths.some((path) => fileName.test(path) || ledger.pathsEndingIn(path).length > 0);
  const isOurs = hasOurScheme(address) || (!/^\w+:\/\//.test(address) && isFile && written.lines);
  return isOurs ? [{ ...spanOf(node), written }] : [];
}

/** Finds citations in inline code, which count only if the code contains nothing else. */
function citationsInCode(node: Nodes & { value: string }, ledger: Ledger): FoundCitation[] {
  const found = citationsInText(node.value, ledger);
  const covered = found.reduce((sum, { start, end }) => sum + end - start, 0);
  if (covered !== node.value.length) return [];
  const { start, end } = spanOf(node);
  return found.map(({ written }, position) => ({ start: position === 0 ? start : end, end, written }));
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

/** Returns the outermost nodes that are not prose, such as code and links. */
export function outsideProse(node: Nodes): Nodes[] {
  if (notProse.has(node.type)) return [node];
  return 'children' in node ? node.children.flatMap(outsideProse) : [];
}

/**
 * Finds everything that a reader would take for a citation, in order. With `linksOnly`, it finds only links.
 * Prose is searched in the raw text, because Markdown would parse a name such as `__init__.py` as emphasis.
 */
export function findCitations(markdown: string, tree: Nodes, ledger: Ledger, linksOnly: boolean) {
  const nodes = outsideProse(tree);
  const definitions = nodes.filter((node) => node.type === 'definition');
  const inNodes = nodes.flatMap((node) => {
    if (node.type === 'inlineCode') return linksOnly ? [] : citationsInCode(node, ledger);
    const link =
      node.type === 'linkReference' ? definitions.find((one) => one.identifier === node.identifier) : node;
    if (node.type === 'definition' || (link?.type !== 'link' && link?.type !== 'definition')) return [];
    return citationsInLink(node, link.url, ledger);
  });
  const inProse = linksOnly
    ? []
    : between(markdown, nodes.map(spanOf), (gap) => citationsInText(gap, ledger));
  return [...inNodes, ...inProse].sort((one, other) => one.start - other.start || one.end - other.end);
}
