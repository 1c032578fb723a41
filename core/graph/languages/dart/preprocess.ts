import { blank, type Rewrite, rewrite } from '../../parse/blank';

const rewrites: readonly Rewrite[] = [
  [/^library;|\babstract (?=[^\n(){}=]*;)(?!.*\bclass\b)|(?<=^\s*)\w+:(?=\s+(?:for|while) \(.*\{$)/gm, blank],
  // Digit separators, null-aware elements, and members whose type is left out, as in `color: .red`.
  [/\b\d+(?:_+\d+)+\b/g, (digits) => digits.replaceAll('_', '0')],
  [/\?(?<=(?:[[{,:]\s*|\) )\?)(?=[a-z_])/g, blank],
  [/(?<=[(,:=]|=>|\breturn) \.(?=[a-z])/g, () => '$.'],
];

/** Hides the syntax that is newer than the grammar. */
export const preprocess = (source: string) => rewrite(source, rewrites);
