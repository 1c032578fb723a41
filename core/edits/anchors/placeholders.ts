import { msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';

const longestPlaceholder = 160;
const ellipsis = /\.\.\.|…/;
const comment = /(?:^|\s|\{)(?:\/\/+|\/\*+|#+|<!--|--|;+)(.*)$/;
const prose = /^[\s([<]*(?:\.\.\.|…)?[\p{L}\s,'’-]*(?:\.\.\.|…|\.)?[\s)\]>]*$/u;

const subjects =
  'code|file|content|function|method|class|module|implementation|import|line|test|logic|body|field|stuff|part|everything';
const unchangedWords = 'unchanged|unmodified|omitted|truncated|elided|as before|as is|the same';
/** Matches the words that a placeholder consists of. A real comment has other words too. */
const filler = new RegExp(
  `\\b(?:(?:${subjects})(?:e?s)?|${unchangedWords}|rest|remaining|remainder|existing|previous|original|other|same|` +
    'the|of|your|all|else|is|are|and|stays?|remains?|goes|keep|left|here|above|below|as|for|brevity|no|changes?|more)\\b',
  'g',
);
const omission = new RegExp(
  `\\b(?:rest|remainder|remaining|existing|previous|original|other|same)\\b.*\\b(?:${subjects}|${unchangedWords})|` +
    `\\b(?:${subjects})\\w*\\b.*\\b(?:${unchangedWords})|\\bsame as before|for brevity`,
);
/** Without an ellipsis, one of these words is required, because `# Other tests` is only a heading. */
const explicitOmission = new RegExp(`\\b(?:rest|remainder|existing code|brevity|${unchangedWords})\\b`);
const omissionInChinese =
  /^(?:其余|其他|其它|剩余|以下|原有|现有).{0,8}(?:不变|省略|同上)$|^(?:此处)?省略.{0,6}$/;

function isPlaceholder(line: string): boolean {
  if (line.length > longestPlaceholder) return false;
  const remark = comment.exec(line)?.[1] ?? (prose.test(line) ? line : '');
  const words = remark
    .toLowerCase()
    .replace(/\P{L}+/gu, ' ')
    .trim();
  // `...rest` and `...existing` are code.
  if (remark === line && /^\s*\.\.\.\w+,?\s*$/.test(line)) return false;
  if (omissionInChinese.test(words)) return true;
  if (ellipsis.test(remark))
    return omission.test(words) || new RegExp(`^(?:${unchangedWords}|rest)$`).test(words);
  return explicitOmission.test(words) && words.includes(' ') && words.replace(filler, '').trim() === '';
}

/**
 * Throws if the new text has a line such as `// rest unchanged` in place of real code, unless the old text
 * had that line too.
 */
export function requireNoPlaceholder(path: string, oldString: string, newString: string): void {
  const trimmedLines = (text: string) => text.split('\n').map((line) => line.trim());
  const known = new Set(trimmedLines(oldString));
  const placeholder = trimmedLines(newString).find((line) => !known.has(line) && isPlaceholder(line));
  if (placeholder === undefined) return;
  throw new Refusal(
    'invalid_argument',
    msg`The new text of ${path} has a placeholder in the place of code: ${placeholder}`,
    msg`Write the code out in full, or replace only the lines that change.`,
  );
}
