import { type Message, msg } from '../schemas/message';

/** The facts about a repository that help to tell what the user meant by a pattern. */
export interface PatternContext {
  root: string;
  /** The names in the root. */
  names: readonly string[];
  remotes: readonly string[];
}

const commonMistakes: [RegExp, () => Message][] = [
  [/\uFFFD/, () => msg`This is not UTF-8 text. Save the file as UTF-8.`],
  [/^[!！]/, () => msg`A rule cannot make an exception with "!".`],
  [/^[‘’“”「『＂＇`]|[‘’“”」』＂＇`]$|^["']|["']$/, () => msg`Use straight quotes around a pattern.`],
  [/^[【［〔].*[】］〕]$|^\[[^\]]*$|^[^[]*\]$/, () => msg`Put a list between plain brackets, as in [a, b].`],
  [/^[-–—－•]/, () => msg`Begin each line of a list with a dash and a space.`],
  [/\p{Cc}/u, () => msg`Between double quotes, a backslash changes the next letter. Write "/" instead.`],
  [/\s\/\/|\S#\s|[*/]#|\s＃/, () => msg`Begin a comment with a space and "#".`],
  [
    /^\^|[\w*)/]\$$|^\.[*+]\\|\\\.\w+$|\.\+|\\d\+|\([^()]*\|[^()]*\)/,
    () => msg`A pattern is not a regular expression. Use * for any text, and {a,b} for a choice.`,
  ],
];

/** The commas and semicolons of any keyboard, and a bar. A choice in braces is passed over. */
const separator = /[,;|，、；､](?![^{]*\})/;

/** One entry may hold several patterns. It may also be one unusual name, so both interpretations are kept. */
function interpretationsOf(typed: string, isSeveral: (words: string[]) => boolean): string[] {
  const plain = typed
    .replace(/\p{Cf}/gu, '')
    .replace(/[！-～]/g, (wide) => wide.normalize('NFKC'))
    .replace(/\{[^{}]*\}/g, (choice) => choice.replace(/\s*[,、]\s*/g, ','))
    .replace(/(?<=[*\w])。(?=\w)/g, '.');
  const parts = plain.split(separator).flatMap((part) => {
    const words = part.trim().split(/\s+/);
    return isSeveral(words) ? words : [part.trim()];
  });
  return [...new Set([typed, ...parts])].filter(Boolean);
}

function findMistake(patterns: readonly string[]): Message | undefined {
  return commonMistakes.find(([form]) => patterns.some((pattern) => form.test(pattern)))?.[1]();
}

function pathVariants(pattern: string, { root, names }: PatternContext): string[] {
  const tidy = pattern.replace(/\/(?:\.?\/)+/g, '/').replace(/\*\*(?=[^/*])/g, '**/*');
  const slashed = tidy.replaceAll('\\', '/');
  const rootFolder = `${root.replaceAll('\\', '/')}/`;
  const ownName = `${rootFolder.split('/').at(-2)}/`;
  const prefix = [rootFolder, ownName].find((start) => slashed.toLowerCase().startsWith(start.toLowerCase()));
  if (names.includes(slashed.replace(/^\/|\/.*/g, '')) && prefix !== rootFolder) return [tidy];
  if (prefix && slashed.length > prefix.length) return [tidy, slashed.slice(prefix.length - 1)];
  // `.sql` is meant as an extension.
  return /^\.[a-z\d]+$/i.test(tidy) ? [tidy, `*${tidy}`] : [tidy];
}

/**
 * Interprets a path pattern generously, since a rule that matches nothing protects nothing. Reports what cannot be
 * interpreted.
 */
export function interpretPaths(
  typed: string,
  context: PatternContext,
): { patterns: string[]; problem?: Message } {
  const isSeveral = (words: string[]) =>
    words.slice(0, -1).some((word) => /[*/]$|\w\.[a-z]{1,5}$/i.test(word)) ||
    words.every((word) => context.names.includes(word.replace(/\/.*/, '')));
  const name = typed.replace(/\/[*/]*$/, '');
  if (context.names.includes(name)) return { patterns: [typed] };
  const interpretations = interpretationsOf(typed, isSeveral);
  const patterns = [
    ...new Set(interpretations.flatMap((pattern) => [pattern, ...pathVariants(pattern, context)])),
  ];
  const leavesRoot = (pattern: string) =>
    /(?:^|[/\\])\.\.(?:[/\\]|$)/.test(pattern) ||
    (/^(?:[a-z]:[/\\]|~[/\\]|\$\{?HOME|%\w+%|\/(?:home|Users)\/[^/*]+\/)/i.test(pattern) &&
      !context.names.includes(pattern.split('/')[1] ?? '') &&
      pathVariants(pattern, context).length === 1);
  const problem = interpretations.some(leavesRoot)
    ? msg`A pattern starts at the repository root, and cannot leave it.`
    : findMistake(interpretations);
  return { patterns, ...(problem && { problem }) };
}

/** Interprets a branch pattern in the same way, so that `origin/main` also protects `main`. */
export function interpretBranches(
  typed: string,
  { remotes }: PatternContext,
): { patterns: string[]; problem?: Message } {
  // No branch has a space in its name.
  const interpretations = interpretationsOf(typed, () => true);
  const patterns = interpretations.flatMap((pattern) => {
    const short = pattern.replaceAll('\\', '/').replace(/^\/?(?:refs\/)?(?:heads\/|remotes\/[^/]+\/)?/, '');
    const remote = ['origin', 'upstream', '*', ...remotes].find((name) => short.startsWith(`${name}/`));
    const local = remote && !/^\*\/\*+$/.test(short) ? short.slice(remote.length + 1) : short;
    return [pattern, short, local];
  });
  const problem = interpretations.some((pattern) => /[/-]\.[*+]|^\/.*\/$|[:~^]/.test(pattern))
    ? msg`A pattern is not a regular expression. Use * for any text, and {a,b} for a choice.`
    : findMistake(interpretations);
  return { patterns: [...new Set(patterns)].filter(Boolean), ...(problem && { problem }) };
}
