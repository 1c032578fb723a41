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
import { relatedTo } from './thesaurus';
import { weights } from './weights';

/** One way in which a file may say what a word of the question says. */
interface Wording {
  term: Term;
  stem: string;
  /** 1 for the question's own word, and less for a word that may mean the same. */
  weight: number;
}

/** One idea of a question. A file is scored by the best of its wordings. */
interface Concept {
  wordings: Wording[];
  weight: number;
  /** It is a guess at how code joins the question's words, so a file loses nothing by lacking it. */
  isGuess?: true;
}

/** A word of the question that may be the name of something. */
interface Name {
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
  /** It asks how to do something with the project itself, such as building it or running its tests. */
  isChore?: boolean;
  /** What it asks for, if that is not product code. */
  wants?: 'test' | 'example' | 'document' | undefined;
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
  line lines mean means made make makes manage managed management mechanism method no not one only other out own part project repo repository same show support
  supports system up use used uses using way work works`,
);
const pointingWords = wordSet('this these that those it here');
const chineseStopWords =
  `为什么 怎么样 在哪里 做什么 干什么 一下 一个 什么 为何 代码 仓库 他们 以及 位置 作用 使用 函数 可以 哪个 哪些 哪儿 哪里
  在哪 地方 处理 如何 如果 它们 定义 实现 工作 怎么 怎样 意思 我们 我的 所有 是否 时候 没有 用来 相关 请问 这个 这些 这是 这段 这里 进行 那个 逻辑 项目
  负责`.split(/\s+/);
const chineseParticles = /[是在的了吗呢吧和与这那哪被把会要能都也就我你它]/;
const knownChinese = new RegExp(
  `(${[...chineseStopWords, ...glossary.keys()].sort((one, other) => other.length - one.length).join('|')})`,
);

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
    weight: weakWords.has(word) ? weights.weakWord : 1,
    wordings: [
      wording(word),
      ...prefixesOf(word).map((prefix) => wording(prefix, weights.shortened)),
      ...relatedTo(word).map((other) => wording(other, weights.related)),
    ],
  };
}

/** Reads what neighbouring words say together: a phrase such as "give up", or initials such as those of "time to live". */
function conceptsOfPhrases(words: readonly string[]): Concept[] {
  return words.flatMap((word, at) => {
    const pair = [word, words[at + 1] ?? ''];
    const related = relatedTo(...pair).map((other) => wording(other, weights.related));
    const spelledOut = [3, 4]
      .map((count) => words.slice(at, at + count))
      .filter((run, extra) => run.length === 3 + extra && !run.some((one) => stopWords.has(one)))
      .map((run) =>
        joined(
          run.map((one) => one.charAt(0)),
          weights.initials,
        ),
      );
    return related.length > 0
      ? [{ weight: 1, wordings: [wording(pair.join('')), ...related] }, ...spelledOut]
      : spelledOut;
  });
}

function conceptsOfUnspaced(run: string): Concept[] {
  return run.split(knownChinese).flatMap((piece): Concept[] => {
    if (chineseStopWords.includes(piece)) return [];
    const english = glossary.get(piece) ?? [];
    const pairs = (english.length > 0 ? [piece] : piece.split(chineseParticles)).flatMap((part) =>
      part ? partsOf(part) : [],
    );
    const translations = english.map((word) => wording(word, weights.translated));
    return pairs.map((pair) => ({
      weight: 1 / Math.sqrt(pairs.length),
      wordings: [wording(pair), ...translations],
    }));
  });
}

/** Code joins words, as in `websocket` and `RequestContext`. */
function joined(words: readonly string[], weight: number): Concept {
  return { weight, wordings: [wording(words.join(''))], isGuess: true };
}

function nameOf(text: string, weight: number): Name {
  return { text, weight, definition: definitionTerm(text), spelling: spellingTerm(text) };
}

const choreStems = new Set(
  'test build compile install setup set lint format contribute release publish develop development start'
    .split(' ')
    .map(stem),
);
const besideChoreStems = new Set(
  'run execute unit suite local locally dev environment env dependency source app application new linter check single integration version'
    .split(' ')
    .map(stem),
);
/** The answer to a chore is a command, which is likely to name one of these. */
const taskRunners = 'npm pnpm yarn cargo pytest tox nox mvn gradlew rake composer dotnet cmake'
  .split(' ')
  .map((program) => joined([program], weights.joinedWords));
const wantedKinds = [
  [
    'test',
    /\b(?:which|what|any) (?:unit )?tests?\b|\btests? (?:for|of|that|covers?)\b|\btested\b|的(?:单元)?测试|测试用例/i,
  ],
  ['example', /\bexamples? (?:of|for|that|with)\b|\ban example\b|示例|例子/i],
  [
    'document',
    /\b(?:docs?|documentation|guide|manual) (?:for|on|about|says?)\b|\bdocumented\b|的文档|文档里/i,
  ],
] as const;

function readIntent(text: string, concepts: readonly Concept[]): Pick<Question, 'isChore' | 'wants'> {
  const subjects = concepts.filter(({ weight, isGuess }) => weight > weights.weakWord && !isGuess);
  const isAmong =
    (stems: Set<string>) =>
    ({ wordings }: Concept) =>
      wordings.some((one) => one.weight >= weights.translated && stems.has(one.stem));
  const [isTask, isBeside] = [isAmong(choreStems), isAmong(besideChoreStems)];
  const isChore =
    /\bhow (?:(?:do|can|should) (?:I|we|you)|to)\b|\bcommand\b|^\s*run|怎么|如何|怎样/i.test(text) &&
    (subjects.some(isTask) || /\brun (?:it|this|the)\b|运行/i.test(text)) &&
    subjects.every((concept) => isTask(concept) || isBeside(concept));
  return { isChore, wants: wantedKinds.find(([, pattern]) => pattern.test(text))?.[0] };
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
    text.includes(`${token}(`) ||
    (token.length > 2 && new RegExp(`\\w(?:\\.|::|->|#)${token}\\b`).test(text));
  const words = tokens.map((token) => token.toLowerCase());
  // A question such as "What does this code do?" is about something that it does not name.
  const onlyPoints =
    !isOneName &&
    words.some((word) => pointingWords.has(word)) &&
    words.every((word) => stopWords.has(word) || weakWords.has(word));
  if (onlyPoints) return { text, concepts: [], names: [] };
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
      if (previous) concepts.push(joined([previous, part], weights.joinedWords));
      previous = part;
    }
    if (parts.length > 2) concepts.push(joined(parts, 1));
    if (isCode(token)) names.push(nameOf(token, isOneName && token !== spaced.at(-1) ? 0.3 : 1));
    else if (/^\p{Lu}/u.test(token)) names.push(nameOf(token, weights.capitalName));
    else if (!weakWords.has(token)) names.push(nameOf(token, weights.plainName));
  }
  concepts.push(...conceptsOfPhrases(spaced.map((token) => token.toLowerCase())));
  const distinct = new Map(concepts.map((concept) => [concept.wordings[0]?.term, concept]));
  const asked = [...distinct.values()].slice(0, mostConcepts);
  const intent = isOneName ? {} : readIntent(text, asked);
  return {
    text,
    concepts: intent.isChore ? [...asked, ...taskRunners] : asked,
    names: names.slice(0, mostConcepts),
    ...intent,
  };
}
