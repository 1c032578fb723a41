import { blank, type Rewrite, rewrite } from '../../parse/blank';

/** Comments and ordinary strings are matched too, so that a `#"` in one of them is not taken for a raw string. */
const textOrRawString =
  /\/\/.*|"""[\s\S]*?"""|"(?:\\.|[^"\\\n])*"|(#+)(?:"""[\s\S]*?"""|".*?"|\/[\s\S]*?\/)\1/g;

const rewrites: readonly Rewrite[] = [
  // The grammar's scanner keeps a stale count of `#` signs from one file to the next, so it is shown none.
  [textOrRawString, (text) => (text.startsWith('#') ? `(${blank(text.slice(1, -2))}0)` : text)],
  [/^[ \t]*#(?:if|elseif|else|endif|warning|error|sourceLocation)\b.*/gm, blank],
  [/#(?:un)?available\s*\([^)]*\)/g, (check) => `true${blank(check.slice(4))}`],
  [/#(?=\w)/g, () => '_'],
  [
    /\b(?:sending|consuming|borrowing|isolated) (?=[@(\w[])|\bnonisolated\(\w+\)|~(?=Copyable|Escapable)/g,
    blank,
  ],
  [/(?<=\bthrows)\([\w. ]+\)/g, blank],
  [/\(\)(?<=(?:\(|[,:=] |return )\(\))(?=[),]|\r?$)/gm, () => '__'],
  [/await (?<=\b(?:if|while|switch) .*await )|\bconsume (?=\w+$)/gm, blank],
  [/\(\)(?<=@\w+\(\))/g, blank],
];

/** Hides the syntax that the grammar fails on. Both sides of an `#if` are read. */
export const preprocess = (source: string) => rewrite(source, rewrites);
