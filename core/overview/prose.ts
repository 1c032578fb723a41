import { decodeHTMLStrict } from 'entities/decode';
import type { Quote } from '../schemas/overview';
import { cutAt } from '../schemas/text';
import type { ProjectFile } from './project-files';

/** A paragraph or a block of code in a Markdown, reStructuredText or AsciiDoc file. Rows count from 0. */
interface Block {
  isCode: boolean;
  /** The language that a fence names. */
  language: string;
  first: number;
  rows: string[];
  /** The headings that it is under, the outermost first. */
  headings: string[];
}

const maxParagraphLength = 4000;
const maxBlocksTried = 60;
const underline = /^([=\-~^#*])\1{2,}\s*$/;

/** Splits a document into blocks. The three formats share enough for this, and only line numbers must be exact. */
export function blocksOf({ rows, path }: ProjectFile): Block[] {
  const blocks: Block[] = [];
  const isAsciiDoc = /\.a(?:scii)?doc$/.test(path);
  const fencePattern = isAsciiDoc ? /^(-{4}|\.{4})()$/ : /^\s*(`{3,}|~{3,}(?=\w))\s*([\w-]*)[^`]*$/;
  let headings: { level: number; title: string }[] = [];
  let open: Block | undefined;
  let fence: string | undefined;
  const begin = (first: number, isCode: boolean, language = '') => {
    const block = { isCode, language, first, rows: [], headings: headings.map(({ title }) => title) };
    blocks.push(block);
    return block as Block;
  };
  for (const [index, row] of rows.entries()) {
    if (fence) {
      if (row.trim().startsWith(fence)) [fence, open] = [undefined, undefined];
      else open?.rows.push(row);
      continue;
    }
    const [, marks, language] = fencePattern.exec(row) ?? [];
    const [, hashes, title] = /^(#{1,6}|={1,6})\s+(\S.*)/.exec(row) ?? [];
    const below = !open && row.trim() ? underline.exec(rows[index + 1] ?? '')?.[1] : undefined;
    if (marks) [fence, open] = [marks, begin(index + 1, true, language)];
    else if (hashes || (below && !isAsciiDoc)) {
      const level = hashes?.length ?? (below === '=' ? 1 : below === '-' ? 2 : 3);
      headings = [
        ...headings.filter((outer) => outer.level < level),
        { level, title: withoutMarkup(title ?? row) },
      ];
      open = undefined;
    } else if (!row.trim() || underline.test(row)) open = undefined;
    else {
      open ??= begin(index, /^(?: {4}|\t|\s*\$ )/.test(row) && !/^\s*</.test(row));
      open.rows.push(row);
    }
  }
  return blocks;
}

/** Removes links, emphasis, images and tags. An entity never gives a control character, which could reach a terminal. */
export function withoutMarkup(text: string): string {
  return cutAt(text, maxParagraphLength)
    .replace(/<!--.*?-->|!\[[^[\]]*\](?:\([^)]*\)|\[[^[\]]*\])/gs, '')
    .replace(/\[([^[\]]*)\](?:\([^)]*\)|\[[^[\]]*\])|\[([\w .-]+)\]/g, '$1$2')
    .replace(/\{@\w+\s+(?:[\w.]+\.)?#?([^}]*)\}|<see\w* \w+="([^"]*)" ?\/>/g, '$1$2')
    .replace(/:\w+:`~?([^`<]*?)(?: <[^>]*>)?`|`([^`<]*?)(?: <[^>]*>)?`__?/g, '$1$2')
    .replace(/<\/?[a-z][^>]*>|\*\*|`|^\s*>\s?/gim, '')
    .replace(/(?<!\w)[*_](\S[^*_]*)[*_](?!\w)/g, '$1')
    .replace(/&#?\w+;/g, (entity) => decodeHTMLStrict(entity).replace(/[^\P{C}\s]/gu, ''))
    .replace(/\s+/g, ' ')
    .trim();
}

/** Keeps the whole sentences that fit in a length, or else cuts the first. */
export function sentencesOf(text: string, length: number, most = Infinity): string {
  const ends = Array.from(
    text.matchAll(/(?<!\b(?:e\.g|i\.e|etc|vs))[.!?](?=\s|$)|[。！？]|$/g),
    (end) => end.index + end[0].length,
  );
  const end = ends.slice(0, most).findLast((one) => one <= length);
  return end ? text.slice(0, end) : `${cutAt(text, length).replace(/\s\S*$/, '')}…`;
}

const aside =
  /^(?:note|warning|important|tip|caution|this (?:project|repository) (?:is no longer|has moved)|please|special thanks|sponsor|thank|copyright|licen[sc]ed?|dual-licensed|read (?:this )?in|available in|translations?|table of contents|see|for (?:more|questions)|if you|to (?:install|get|learn|check)|install)\b/i;
const asideHeading =
  /sponsor|backer|donat|contents|licen[sc]e|contribut|install|issues|questions|getting started|usage|conduct/i;

const openingHeading =
  /^\P{L}*(?:about|intro|overview|what|description|summary|简介|介绍|概述|项目介绍|项目简介)/iu;

const lettersOf = (text: string) => text.replace(/[^\p{L}\d]/gu, '').toLowerCase();

/** Checks for a sentence, and not a row of badges or links, a list, a table or a directive. */
function isProse({ isCode, rows }: Block, words: string): boolean {
  const source = cutAt(rows.join(' '), maxParagraphLength);
  const unlinked = withoutMarkup(
    source
      .replace(/!\[[^[\]]*\]\([^)]*\)/g, '')
      .replace(/\[[^[\]]*\]\([^)]*\)|<a\b.*?<\/a>|<h\d.*?<\/h\d>/g, ''),
  );
  const length =
    (unlinked.match(/\p{L}/gu) ?? []).length + 2 * (unlinked.match(/\p{Script=Han}/gu) ?? []).length;
  return (
    !isCode &&
    words !== '' &&
    length >= (/[.!。]$/.test(words) ? 3 : 10) &&
    !/^\s*(?:[-*+|] |\d+\. |\.\. |:[\w-]+:|image:|\[[^\]]+\]: |> ?\[!)/.test(source) &&
    !/<t[dr]\b/i.test(source) &&
    !asideHeading.test(/<h\d[^>]*>(.*?)<\/h\d>/i.exec(source)?.[1] ?? '') &&
    !aside.test(words)
  );
}

/** Finds the paragraph in which a README says what its project is. */
export function findIntroduction(
  file: ProjectFile,
  names: readonly string[],
  length: number,
): Quote | undefined {
  const blocks = blocksOf(file).slice(0, maxBlocksTried);
  const paragraphs = blocks
    .filter(({ headings }) => !asideHeading.test(headings.at(-1) ?? ''))
    .map((block) => ({
      block,
      words: withoutMarkup(cutAt(block.rows.join('\n'), maxParagraphLength).replace(/<h\d.*?<\/h\d>/gs, '')),
    }))
    .filter(({ block, words }) => isProse(block, words))
    .slice(0, 4);
  const defines = ({ words }: { words: string }) => {
    const subject =
      /^(?:the |this is |welcome to )?(.{1,80}?)(?: (?:is|are|provides|lets|helps|makes)\b|是)/i.exec(
        words,
      )?.[1];
    return names.some((name) => subject && lettersOf(subject).startsWith(lettersOf(name)));
  };
  // Further down, a paragraph that does not define the project is about something else.
  const title = blocks.find(({ headings }) => headings.length > 0)?.headings[0];
  const opening = paragraphs.find(({ block: { headings } }) =>
    headings.every((heading) => heading === title || openingHeading.test(heading)),
  );
  const found =
    opening && /^(?:an?|the)\b/i.test(opening.words) ? opening : (paragraphs.find(defines) ?? opening);
  return (
    found && {
      ...file.cite(found.block.first, found.block.first + found.block.rows.length - 1),
      // The words that lead into a list make no sense without it.
      words: sentencesOf(found.words.replace(/(?<=[.!?] |。)[^.!?。]{1,80}[:：]$/, '').trimEnd(), length),
    }
  );
}

/** Counts the words in a README's code. */
export function wordsInCode(file: ProjectFile | undefined): Map<string, number> {
  const code = (file ? blocksOf(file) : [])
    .filter(
      ({ isCode, language }) =>
        isCode && !/^(?:(?:ba|z)?sh|shell|console|text|toml|ya?ml|json|xml|ini)$/.test(language),
    )
    .flatMap(({ rows }) => rows.filter((row) => !/^\s*(?:\$ |#|\/\/)/.test(row)));
  const words = Map.groupBy(code.join('\n').match(/[\p{L}_][\p{L}\d_]+/gu) ?? [], (word) => word);
  return new Map(Array.from(words, ([word, { length }]) => [word, length]));
}
