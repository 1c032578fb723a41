import type { Totals } from '../graph';
import { familyOf, type Language, type ModuleResolver } from '../language';
import { factsOf, type ParsedFile } from '../parse/parsed';

/** A parse result together with the path at which one source tree has it. */
export interface SourceFile {
  path: string;
  hash: string;
  language: Language;
  parsed: ParsedFile;
}

/** Returns a namespace and the namespaces that enclose it. */
function withOuter(namespace: string): string[] {
  const dots = Array.from(namespace.matchAll(/(?<!^)\./g), ({ index }) => index);
  return [namespace, ...dots.map((end) => namespace.slice(0, end))];
}

function namespacesOf({ path, language, parsed }: SourceFile): string[] {
  return parsed.summary.namespaces.concat(language.namespaceOf?.(path) ?? []);
}

const listed = (list: 'declared' | 'mentioned' | 'extended') => (file: SourceFile) =>
  file.parsed.summary[list];

const lowerCased = (list: 'declared' | 'mentioned') => (file: SourceFile) =>
  file.language.ignoresCase ? file.parsed.summary[list].map((name) => name.toLowerCase()) : [];

/**
 * The terms by which the index finds a file, for each kind of term. They are stored, so raise the index's
 * version when they change.
 */
export const termsOf = {
  declared: listed('declared'),
  mentioned: listed('mentioned'),
  extended: listed('extended'),
  provided: ({ parsed }) => parsed.summary.provided ?? [],
  declaredInAnyCase: lowerCased('declared'),
  mentionedInAnyCase: lowerCased('mentioned'),
  aliased: ({ parsed }) => parsed.summary.aliases.map(([original]) => original),
  namespace: (file) => namespacesOf(file).map((name) => `${familyOf(file.language)} ${name}`),
  within: (file) =>
    namespacesOf(file)
      .flatMap(withOuter)
      .map((name) => `${familyOf(file.language)} ${name}`),
  base: ({ parsed }) => parsed.summary.bases ?? [],
  extensionMethod: ({ parsed }) => parsed.summary.extensionMethods ?? [],
  has: ({ path, language, parsed }): readonly string[] => [
    ...(parsed.summary.routing ?? []),
    ...(language.routesOf?.(path, () => factsOf(parsed)).length ? ['routes', 'named handlers'] : []),
  ],
} satisfies Record<string, (file: SourceFile) => readonly string[]>;

export type TermKind = keyof typeof termsOf;
type Term = readonly [kind: TermKind, text: string];
export type IndexTerms = readonly [Term] | readonly [Term, Term];

/** The source files of one source tree, as the resolver sees them. No file is read until it is needed. */
export interface Sources {
  readonly totals: Totals;
  readonly stubs: ReadonlyMap<Language, ParsedFile>;
  /** Returns the paths in order, as the other methods do. */
  paths(): Iterable<string>;
  has(path: string): boolean;
  open(path: string): SourceFile | undefined;
  modules(language: Language): ModuleResolver;
  /** Checks whether any file has this `within` term. */
  hasNamespace(term: string): boolean;
  /** Returns the files that declare or extend a name containing this lower-case text. */
  pathsWithNamePart(text: string): Iterable<string>;
  /** Returns each file with the names that it declares or extends, in lower case and joined by dots. */
  declaredNames(): Iterable<[path: string, names: string]>;
  /** Returns every file that has all these terms, and occasionally one that does not. */
  candidatesFor(terms: IndexTerms): Iterable<string>;
}
