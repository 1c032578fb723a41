import type { Totals } from '../graph';
import type { Language, Project } from '../language';
import { factsOf, type Parsed } from '../parse/parsed';

export interface SourceFile {
  path: string;
  hash: string;
  language: Language;
  parsed: Parsed;
}

/** A namespace, and those that it lies in. */
function withOuter(namespace: string): string[] {
  const dots = Array.from(namespace.matchAll(/(?<!^)\./g), ({ index }) => index);
  return [namespace, ...dots.map((end) => namespace.slice(0, end))];
}

function namespacesOf({ path, language, parsed }: SourceFile): string[] {
  return parsed.summary.namespaces.concat(language.namespaceOf?.(path) ?? []);
}

const listed = (list: 'declared' | 'mentioned' | 'extended') => (file: SourceFile) =>
  file.parsed.summary[list];

const folded = (list: 'declared' | 'mentioned') => (file: SourceFile) =>
  file.language.ignoresCase ? file.parsed.summary[list].map((name) => name.toLowerCase()) : [];

/** What a file can be found by. The stored index holds these, so raise its version when they change. */
export const termsOf = {
  declared: listed('declared'),
  mentioned: listed('mentioned'),
  extended: listed('extended'),
  declaredInAnyCase: folded('declared'),
  mentionedInAnyCase: folded('mentioned'),
  aliased: ({ parsed }) => parsed.summary.aliases.map(([original]) => original),
  namespace: (file) => namespacesOf(file).map((name) => `${file.language.name} ${name}`),
  within: (file) =>
    namespacesOf(file)
      .flatMap(withOuter)
      .map((name) => `${file.language.name} ${name}`),
  has: ({ path, language, parsed }) =>
    parsed.summary.routeCount > 0 || language.routesOf?.(path, () => factsOf(parsed)).length
      ? ['routes']
      : [],
} satisfies Record<string, (file: SourceFile) => readonly string[]>;

export type TermKind = keyof typeof termsOf;
type Term = readonly [kind: TermKind, text: string];
export type Terms = readonly [Term, ...Term[]];

/** The source files of one state of a repository. None is read until it is asked for. */
export interface Sources {
  readonly totals: Totals;
  readonly project: Project;
  readonly libraries: ReadonlyMap<Language, Parsed>;
  /** In path order, as the other lists are. */
  paths(): Iterable<string>;
  has(path: string): boolean;
  open(path: string): SourceFile | undefined;
  /** The files that declare or extend a name with this lower-case text in it. */
  naming(text: string): Iterable<string>;
  /** Every file that has all these terms, and now and then one that does not. */
  mayHave(terms: Terms): Iterable<string>;
}
