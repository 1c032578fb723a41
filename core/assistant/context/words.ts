import { glossary } from './glossary';
import { withoutMentions } from './mention-syntax';

/** Words that say what kind of answer is wanted, and are useless as search terms. */
const stopWords = new Set(
  `a about after all also an and any anything are as at be because been before being between break breaks but by call called
  caller callers calls can change changed changes class code could defined describe did do does doing done each else
  explain file files find for from function get gets go goes had handle handled handles happen happens has have here how if implemented
  in into is it its just line lines look me mean means method more my no not now of on one only or our out please
  project repo repository run runs safe should show so some still tell than that the their them then there these they thing this those to up us use used
  uses using very was way we were what when where which while who why will with work works would you your
  一下 一个 什么 为什么 为何 代码 仓库 他们 以及 位置 作用 使用 做什么 函数 可以 哪个 哪些 哪儿 哪里 在哪 在哪里 地方 处理 如何 如果 它们 定义 实现
  工作 干什么 怎么 怎样 怎么样 意思 我们 我的 所有 文件 方法 是否 时候 没有 用来 相关 解释 请问 调用 这个 这些 这是 这段 这里 进行 那个 逻辑 项目`.split(
    /\s+/,
  ),
);

const particles = /^[是在的了吗呢吧和与这那哪里么什有被把会要能都也就不我你它个]+$/;
const identifier = /[A-Za-z_$][\w$]*(?:(?:\.|::)[A-Za-z_$][\w$]*)*/g;

function isSearchable(word: string): boolean {
  return word.length > 1 && !particles.test(word) && !stopWords.has(word.toLowerCase());
}

/** Returns the words in a question that may be symbol names, starting with those that look like code. */
export function namesIn(question: string): string[] {
  const text = withoutMentions(question);
  const words = [...text.matchAll(identifier)].map(({ 0: name, index }) => ({
    name,
    isCode: /[a-z][A-Z]|[_.:$\d]/.test(name) || /[`(]/.test(text.charAt(index + name.length)),
  }));
  const code = words.filter(({ isCode }) => isCode);
  const plain = words.filter(({ name }) => name.length > 2 && isSearchable(name));
  return [...new Set([...code, ...plain].map(({ name }) => name))];
}

/**
 * Strips a word's suffix, so that `retries` and `retrying` both find `retry`, and `parsed` finds `parser`.
 */
function stem(word: string): string {
  const root = word.replace(/(?:ies|ied|ing|ed|es|(?<!s)s)$/, '').replace(/([^slf])\1$/, '$1');
  return root.length >= 4 ? root : word.replace(/(?<=\w{2}[^s])s$/, '');
}

function chineseTerms(text: string): string[][] {
  const known = new RegExp(
    `(${Object.keys(glossary)
      .sort((one, other) => other.length - one.length)
      .join('|')})`,
  );
  const segmenter = new Intl.Segmenter('zh', { granularity: 'word' });
  return (text.match(/[\p{sc=Han}\p{sc=Katakana}\p{sc=Hangul}]+/gu) ?? [])
    .flatMap((run) => run.split(known))
    .flatMap((part) => (part in glossary ? part : [...segmenter.segment(part)].map(({ segment }) => segment)))
    .filter(isSearchable)
    .map((word) => [word, ...(glossary[word]?.split(' ') ?? [])]);
}

/** Returns a question's search terms. Each term is a list of alternative spellings in lower case. */
export function termsIn(question: string): string[][] {
  const text = withoutMentions(question);
  const words = text.match(/[\p{sc=Latin}\p{sc=Cyrillic}_$][\p{sc=Latin}\p{sc=Cyrillic}\w$]*|\d{3,}/gu) ?? [];
  const spelled = words
    .filter(isSearchable)
    .map((word) => [/.[A-Z_]/.test(word) ? word.toLowerCase() : stem(word.toLowerCase())]);
  return [...new Map([...spelled, ...chineseTerms(text)].map((term) => [term[0], term])).values()];
}
