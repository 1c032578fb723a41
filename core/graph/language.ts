import type { Node } from 'web-tree-sitter';
import type { FactBuilder } from './fact-builder';
import type { Facts, RouteFact } from './facts';

/** The files of one state of a repository. */
export interface Project {
  /** Of the source files. Going through them costs time in a large repository; `has` also knows the manifests. */
  readonly paths: Iterable<string> & { has(path: string): boolean };
  /** The text of each file that some language calls a manifest, by its path. */
  readonly manifests: ReadonlyMap<string, string>;
}

/** Undefined when the specifier should be in the repository and is not. */
export type ModuleTarget = { paths: readonly string[] } | { namespace: string } | 'outside' | undefined;

/** Made once for each state of a repository, so it may keep what it reads from manifests. */
export interface Modules {
  resolveModule(specifier: string, fromPath: string): ModuleTarget;
  /** The specifier to try when a module has no member of this name. */
  submodule?(specifier: string, name: string): string;
}

export interface Language {
  /** Languages of one name see each other's namespaces. */
  readonly name: string;
  /** Raise it when anything that bears on a file's facts or terms changes, so that what is stored is made again. */
  readonly version: number;
  /** By extension with its dot, the `<name>` of `tree-sitter-<name>.wasm`. */
  readonly grammars: Readonly<Record<string, string>>;
  /** Blanks out, keeping every position, what would lead the grammar astray. */
  mask?(source: string): string;
  extract(root: Node, facts: FactBuilder): void;
  modules(project: Project): Modules;
  /** Matches the paths of the files that `modules` reads. */
  readonly manifests?: RegExp;
  isTest(path: string): boolean;
  /** The namespace of a file's own scope, where its path decides that, as with a Go package. */
  namespaceOf?(path: string): string;
  /** Routes that follow from where a file lies. */
  routesOf?(path: string, facts: () => Facts): RouteFact[];
  /** Functions, methods and types may be named in any letter case. */
  readonly ignoresCase?: boolean;
  /** A bare name may be a member of the type around it. */
  readonly implicitThis?: boolean;
  /** A class does not have the methods of its instances, nor they its own. */
  readonly separateStatics?: boolean;
  /** Each assignment to a local is seen, so one that holds `T()` holds no subclass of `T`. */
  readonly followsAssignments?: boolean;
  /** Where a method is not virtual unless it says so, matches the signature of one that does. */
  readonly virtual?: RegExp;
  /** A file sees only what it includes, directly or not, and what is linked to that. */
  readonly includes?: boolean;
  /** A type implements each interface whose methods it has, without saying so. */
  readonly structural?: boolean;
  /** Outside generic types that have the members of their first argument, such as `Box` or `Optional`. */
  readonly wrappers?: readonly string[];
  /**
   * Source, in the first grammar, that declares library types whose members hand back the repository's
   * values. An outside name is looked up in it. A `['list', …]` has the members of its `Array`.
   */
  readonly library?: string;
}
