import { glossary } from './glossary';
import {
  definitionTerm,
  isUnspaced,
  partsOf,
  spellingTerm,
  stem,
  type Term,
  termOf,
  tokensOf,
} from './terms';

/** One way in which a file may say what a word of the question says. */
export interface Wording {
  term: Term;
  stem: string;
  /** 1 for the question's own word, and less for a word that may mean the same. */
  weight: number;
}

/** One idea of a question. A file is scored by the best of its wordings. */
export interface Concept {
  wordings: Wording[];
  weight: number;
}

/** A word of the question that may be the name of something. */
export interface Name {
  text: string;
  definition: Term;
  spelling: Term;
  /** 1 if it is surely a name. */
  weight: number;
}

export interface Question {
  text: string;
  concepts: Concept[];
  names: Name[];
}

const wordSet = (words: string) => new Set(words.split(/\s+/));

const stopWords = wordSet(
  `a about across after against also am an and any anything are as at be because been before being between but by can
  could did do does doing done during each else for from go goes had happen happens has have here how i if in into is it
  its itself just me my of on onto or our over please s should so some someone something such t tell than that the their
  them then there these they thing things this those through to under upon us very via was we were what when where whether which
  while who whose why will with within without would you your`,
);
/** Words that mostly say what kind of answer is wanted. */
const weakWords = wordSet(
  `all base based class code decide decided decides defined definition explain file find function get gets handle handled
  handles handling implement implementation implementations implemented implements internal internally live lives logic look
  made make makes manage managed management mechanism method no not one only other out own part project repo repository same show support
  supports system up use used uses using way work works`,
);
const chineseStopWords =
  `为什么 怎么样 在哪里 做什么 干什么 一下 一个 什么 为何 代码 仓库 他们 以及 位置 作用 使用 函数 可以 哪个 哪些 哪儿 哪里
  在哪 地方 处理 如何 如果 它们 定义 实现 工作 怎么 怎样 意思 我们 我的 所有 是否 时候 没有 用来 相关 请问 这个 这些 这是 这段 这里 进行 那个 逻辑 项目
  负责`.split(/\s+/);
const chineseParticles = /[是在的了吗呢吧和与这那哪被把会要能都也就我你它]/;
const knownChinese = new RegExp(
  `(${[...chineseStopWords, ...Object.keys(glossary)].sort((one, other) => other.length - one.length).join('|')})`,
);

export const wordWeights = {
  weak: 0.3,
  pair: 0.5,
  prefix: 0.5,
  related: 0.5,
  translated: 0.9,
  plainName: 0.25,
  capitalName: 0.6,
};
const shortestPrefix = 4;
const mostConcepts = 60;

function wording(word: string, weight = 1): Wording {
  return { term: termOf(word), stem: stem(word), weight };
}

/** Code shortens words, as in `config` and `auth`. */
function prefixesOf(word: string): string[] {
  const count = Math.max(0, stem(word).length - shortestPrefix - 1);
  return Array.from({ length: count }, (_, extra) => word.slice(0, shortestPrefix + extra));
}

function conceptOfWord(word: string): Concept {
  return {
    weight: weakWords.has(word) ? wordWeights.weak : 1,
    wordings: [wording(word), ...prefixesOf(word).map((prefix) => wording(prefix, wordWeights.prefix))],
  };
}

function conceptsOfUnspaced(run: string): Concept[] {
  return run.split(knownChinese).flatMap((piece): Concept[] => {
    if (chineseStopWords.includes(piece)) return [];
    const english = glossary[piece]?.split(' ') ?? [];
    const pairs = (english.length > 0 ? [piece] : piece.split(chineseParticles)).flatMap((part) =>
      part ? partsOf(part) : [],
    );
    const translations = english.map((word) => wording(word, wordWeights.translated));
    return pairs.map((pair) => ({
      weight: 1 / Math.sqrt(pairs.length),
      wordings: [wording(pair), ...translations],
    }));
  });
}

/** Code joins words, as in `websocket` and `RequestContext`. */
function joined(words: readonly string[], weight: number): Concept {
  return { weight, wordings: [wording(words.join(''))] };
}

function nameOf(text: string, weight: number): Name {
  return { text, weight, definition: definitionTerm(text), spelling: spellingTerm(text) };
}

/** Reads a question into the ideas and the names that a search looks for. */
export function readQuestion(text: string): Question {
  const tokens = tokensOf(text.normalize());
  const spaced = tokens.filter((token) => !isUnspaced(token));
  const isOneName = tokens.length > 0 && /^[\w$.:#>\\-]+(?:\(\))?$/.test(text.trim());
  const isCode = (token: string) =>
    isOneName ||
    /.\p{Lu}\p{Ll}|\p{Ll}\p{Lu}|_/u.test(token) ||
    text.includes(`\`${token}\``) ||
    text.includes(`${token}(`);
  const concepts: Concept[] = [];
  const names: Name[] = [];
  let previous: string | undefined;
  for (const token of tokens) {
    if (isUnspaced(token)) {
      concepts.push(...conceptsOfUnspaced(token));
      previous = undefined;
      continue;
    }
    const parts = partsOf(token);
    if (!isCode(token) && stopWords.has(token.toLowerCase())) {
      previous = undefined;
      continue;
    }
    for (const part of parts) {
      if (!stopWords.has(part) || isOneName) concepts.push(conceptOfWord(part));
      if (previous) concepts.push(joined([previous, part], wordWeights.pair));
      previous = part;
    }
    if (parts.length > 2) concepts.push(joined(parts, 1));
    if (isCode(token)) names.push(nameOf(token, isOneName && token !== spaced.at(-1) ? 0.3 : 1));
    else if (/^\p{Lu}/u.test(token)) names.push(nameOf(token, wordWeights.capitalName));
    else if (!weakWords.has(token)) names.push(nameOf(token, wordWeights.plainName));
  }
  const distinct = new Map(concepts.map((concept) => [concept.wordings[0]?.term, concept]));
  return {
    text,
    concepts: [...distinct.values()].slice(0, mostConcepts),
    names: names.slice(0, mostConcepts),
  };
}
