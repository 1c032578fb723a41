import type { Nodes } from 'mdast';
import { looksLikeCommitId } from './commit-ids';
import { fileName } from './find-citations';
import { descendants, isProse, type MarkdownSpan, spanOf } from './markdown-tree';
import { durationInWords } from './numbers';

/** A name, number or quotation that a sentence states, at an offset in the answer. */
export interface Term {
  kind: 'name' | 'number' | 'quotation';
  text: string;
  start: number;
  /** The words after a number, which may give its unit. */
  after?: string;
  /** The sentence gives it as an earlier value, which the cited lines may no longer have. */
  isFormer?: boolean;
  /** The sentence gives it as the code's own words. */
  isReported?: boolean;
}

/** A sentence that has citations, with what can be checked in it. */
export interface Claim<Cited> {
  citations: Cited[];
  terms: Term[];
  namesCommit: boolean;
  /** It only says where to look, as "See a.ts:1" does, so its citations are for the sentence before it. */
  isPointer: boolean;
}

// These stand for parts of a sentence that are not prose. Each keeps the length of what it replaces.
const [citationMark, codeMark, skipMark] = ['\uE000', '\uE001', '\uE002'];

/** Matches a sentence's end. Citations that stand alone after the full stop still belong to the sentence. */
const sentenceEnd =
  /(?:(?<!\b(?:e\.g|i\.e|vs|etc))[.!?][*_"”)]*(?=\s)|[。！？])(?:[\s(（]*\uE000[\uE000\s,、)）]*[.。]?(?=\s*(?:$|[^\p{Ll}\s\uE000,、)）.。])))?|\n(?=\s*\|)/gu;
const negation =
  /\b(?:no|not|never|without|neither|nor|missing|lacks?|unlike|rather than)\b|n['’]t\b|[不没未无缺]/i;
const advice =
  /\b(?:should|could|would|instead|replace|suggest\w*|consider|to fix|if you|you (?:can|may|might)|for example|e\.g|such as|say)\b|(?:^|[;:—]\s*|^to [^,]+, )(?:add|use|pass|call|set|return|wrap|check|rename|move|remove|raise|lower|change)\b(?!s)|\bfix\W*:|建议|应该|可以|替换|[比例]如|如果你/i;
const condition = /\b(?:if|when|unless)\b|如果|若/i;
/** Matches the words before an error that is foreseen, which other code would raise. */
const foreseenError =
  /(?:\b(?:so|will|now|which)\b[^,;]*\b(?:raises?|throws?|fails? with|crash(?:es)? with)(?: an?)?|会(?:抛出|引发))\s*$/i;
const reporting = /\b(?:says?|reads|states|notes|calls? (?:it|this)|comment|docstring|message)\b/i;
const pointer =
  /^\P{L}*(?:see|sources?|(?:it|this|that)(?: is|['’]s) (?:defined|set|done) (?:in|at|on)|来源|出处|[参详]?见)?\P{L}*$/iu;
const formerValue =
  /(?:\b(?:from|was|were|used to be|previously|formerly|instead of)|[从由]|原[来先本]?[是为的]?)\s*[\uE001"“]*$/i;

const notTerms = [
  /\[[^[\]]*\]\([^)]*\)|\bhttps?:\S+/g,
  // A path, a version, a date or a time.
  /(?<![\w.@-])(?=[\d.@_-]*[A-Za-z])[\w.@-]+(?:\/[\w.@-]+)+|(?<![\w-])[\w-]+\.[a-z]{1,5}\b(?!\()|\bv?\d+(?:\.\d+){2,}|\d{4}-\d\d(?:-\d\d)?|\b\d\d?:\d\d\b/g,
  /\b(?:\d\d? )?(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? \d+(?:,? \d{4})?|\b(?:in|since) (?:19|20)\d\d\b(?! ?[a-z]*s\b)|\d+ ?[年月日]/g,
  // A position, a count of pieces of code, or an item's own number.
  /\b(?:lines?|steps?|items?|findings?|RFC|PEP|Python|Node|Java|Go|version) \d+(?:\.\d+)?(?:(?:[-–]|,? (?:and|to) |, )\d+)*|第 ?[\d–-]+|#\d+|\(\d\)|^[\s#*|]*\d+(?:[.)]|\s*\|)/gi,
  /\b\d+ (?:[a-z]+ )?(?:callers?|call sites?|calls|tests?|files?|places?|uses|references?|commits?|lines?|hunks?|arguments?|parameters?|cases|branches|functions|methods|classes|modules|symbols|returns|checks|settings|options|fields|ways|steps|changes)\b|\b(?:all|these|those|each of the) \d\b|\d+ ?[个处行条种步]/gi,
];
const quotation =
  /(?<!\w)"([^"\uE000]+)"|“([^”\uE000]+)”|「([^」\uE000]+)」|(?<=\s)['‘](\w[^'’\uE000]* [^'’\uE000]+)['’](?!\w)/g;
const number = /(?<![\w./]|[A-Za-z]-)\d+(?:[,_]\d{3})*(?:\.\d+)?(?!\d|(?!ms\b|s\b|[KMG]i?B\b)[A-Za-z_])/g;
/** Matches a name that prose would not have: `snake_case`, `camelCase`, `TwoWords` or `called()`. */
const nameInProse = /\b_*(?:[A-Za-z\d]+_+[A-Za-z\d]\w*|[A-Za-z][a-z\d]+[A-Z][a-z]\w*|[A-Za-z]\w+(?=\(\)))/g;
const products =
  /^(?:Git[A-Z]\w+|\w+Script|\w+SQL|WebSockets?|PowerShell|PyTorch|NumPy|FastAPI|OpenAPI|GraphQL)$/;
/** These say that a value is absent, so they need not be written in the code. */
const emptyValues = /^(?:undefined|null|None|nil|NaN|void)$/;
const command = /^(?:\$ |(?:git|gitmanager|npm|npx|pnpm|yarn|pip|pytest|python3?|cargo|go|make|mvn|dotnet) )/;

function marked(text: string, { start, end }: MarkdownSpan, mark: string): string {
  return text.slice(0, start) + mark.repeat(end - start) + text.slice(end);
}

/** Returns the names and numbers in inline code. The arguments of a call are often only an example,
 * and an ellipsis may cut a name. */
function termsInCode(code: string, start: number): Term[] {
  if (command.test(code) || /^\w+:\/\//.test(code) || fileName.test(code) || looksLikeCommitId(code))
    return [];
  const words =
    code
      .replace(/(?<=\w)\(.*\)|\w*(?:…|\.{3})/g, ' ')
      .match(/[\p{L}_$][\p{L}\p{N}_$]+|\b\d[\d_]*(?:\.\d+)?\b/gu) ?? [];
  return words
    .filter((text) => !emptyValues.test(text))
    .map((text) => ({ kind: /^\d/.test(text) ? 'number' : 'name', text, start }));
}

function termsInProse(sentence: string, written: string): Term[] {
  const quotations = [...sentence.matchAll(quotation)].map(
    ({ 0: whole, index }): Term => ({
      kind: 'quotation',
      text: written.slice(index + 1, index + whole.length - 1),
      start: index,
    }),
  );
  const skip = (text: string, pattern: RegExp) =>
    text.replace(pattern, ({ length }) => skipMark.repeat(length));
  const prose = [quotation, ...notTerms].reduce(skip, sentence);
  return [
    // The model is told to call an uncertain call "possible".
    ...quotations.filter(({ text }) => !/^possible\W?$/.test(text)),
    ...[...prose.matchAll(nameInProse)]
      .filter(([text]) => !products.test(text))
      .map(({ 0: text, index }): Term => ({ kind: 'name', text, start: index })),
    ...[...prose.matchAll(number), ...prose.matchAll(durationInWords)]
      .filter(([text]) => !looksLikeCommitId(text) || text.endsWith('00'))
      .map(({ 0: text, index }): Term => ({ kind: 'number', text, start: index })),
  ];
}

/** Checks whether the words before a term say that the code has it, and not that it lacks it, should have it or leads to it. */
function isAsserted(before: string): boolean {
  const clause = before.split(/[,;:，；：—]|\b(?:but|so|and)\b|[但而]/).at(-1) ?? '';
  return (
    !(negation.test(clause) && !condition.test(clause)) && !advice.test(before) && !foreseenError.test(before)
  );
}

function claimsInBlock<Cited extends MarkdownSpan>(markdown: string, block: Nodes, all: readonly Cited[]) {
  const { start: offset, end: blockEnd } = spanOf(block);
  const own = all.filter(({ start, end }) => start >= offset && end <= blockEnd);
  const local = ({ start, end }: MarkdownSpan) => ({ start: start - offset, end: end - offset });
  const code = descendants(block)
    .flatMap((node) => (node.type === 'inlineCode' ? { ...spanOf(node), value: node.value } : []))
    .filter((span) => !own.some(({ start, end }) => span.start < end && span.end > start));
  const written = markdown.slice(offset, blockEnd);
  const withoutCode = code.reduce((text, span) => marked(text, local(span), codeMark), written);
  const text = own.reduce((rest, span) => marked(rest, local(span), citationMark), withoutCode);
  const ends = [...text.matchAll(sentenceEnd)].map(({ 0: { length }, index }) => index + length);
  const rest = text.slice(ends.at(-1) ?? 0).trim() ? [text.length] : [];
  return [...ends, ...rest].map((end, position): Claim<Cited> => {
    const start = ends[position - 1] ?? 0;
    const isInside = (span: MarkdownSpan) => local(span).end > start && local(span).end <= end;
    const sentence = text.slice(start, end);
    const terms = [
      ...termsInProse(sentence, written.slice(start, end)),
      ...code.filter(isInside).flatMap((span) => termsInCode(span.value, local(span).start - start)),
    ];
    return {
      citations: own.filter(isInside),
      namesCommit: written
        .slice(start, end)
        .split(/[^\w@]+/)
        .some(looksLikeCommitId),
      isPointer: pointer.test(sentence) && terms.length === 0 && !sentence.includes('|'),
      terms: terms
        .filter((term) => isAsserted(sentence.slice(0, term.start).trimStart()))
        .map((term) => {
          const after = sentence.slice(term.start + term.text.length).replace(/^[\uE001*]+/, '');
          const isFormer = formerValue.test(sentence.slice(0, term.start)) || /^\s*(?:→|->)/.test(after);
          const isReported = reporting.test(sentence.slice(0, term.start));
          return { ...term, start: offset + start + term.start, after, isFormer, isReported };
        }),
    };
  });
}

/** Returns a block quotation that the paragraph before it gives as the code's own words. */
function quotationAfter(markdown: string, block: Nodes, next: Nodes | undefined): Term[] {
  const { start, end } = spanOf(block);
  if (next?.type !== 'blockquote') return [];
  const lastSentence =
    markdown
      .slice(start, end)
      .split(/[.!?]\s/)
      .at(-1) ?? '';
  if (!reporting.test(lastSentence) || !/:$/.test(lastSentence) || !isAsserted(lastSentence)) return [];
  const words = descendants(next).map((node) => ('value' in node ? node.value : ''));
  return [{ kind: 'quotation', text: words.join(' ').trim(), start: end, isReported: true }];
}

/** Splits an answer into sentences and table rows, and returns those that have citations. */
export function findClaims<Cited extends MarkdownSpan>(
  markdown: string,
  tree: Nodes,
  citations: readonly Cited[],
): Claim<Cited>[] {
  if (citations.length === 0) return [];
  return descendants(tree).flatMap((parent) => {
    const blocks: Nodes[] = 'children' in parent ? parent.children : [];
    // A code block or a list comes between the sentences around it.
    const sentences = blocks.flatMap((block, index) => {
      if (!isProse(block)) return [undefined];
      const claims = claimsInBlock(markdown, block, citations);
      claims.at(-1)?.terms.push(...quotationAfter(markdown, block, blocks[index + 1]));
      return claims;
    });
    return sentences.flatMap((claim, index) => {
      if (!claim?.citations.length) return [];
      const before = sentences[index - 1];
      return claim.isPointer && before?.citations.length === 0
        ? { ...before, citations: claim.citations }
        : claim;
    });
  });
}
