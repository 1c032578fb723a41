/** What one file says, in no language's terms. It is stored by content, so nothing here depends on a path. */
export interface Facts {
  symbols: SymbolFact[];
  /** The first is the file's own. */
  scopes: Scope[];
  /** The first is `unknown`. */
  expressions: Expression[];
  uses: UseFact[];
  imports: ImportFact[];
  routes: RouteFact[];
  mounts?: MountFact[];
  /** The scope whose names an importer sees. */
  exports: ScopeId;
}

/** An index into `Facts.expressions`. A type is written as the expression for a value of that type. */
export type Expr = number;
export type ScopeId = number;
export type SymbolId = number;

export const unknown: Expr = 0;
export const fileScope: ScopeId = 0;

export type Expression =
  | ['unknown']
  /** A value that the repository does not define, such as a string or a number. */
  | ['outside']
  /** What a name means in a scope. A name that nothing declares is outside. */
  | ['name', name: string, scope: ScopeId]
  /** The same, passing over variables and functions. */
  | ['type', name: string, scope: ScopeId]
  | ['symbol', symbol: SymbolId]
  | ['member', of: Expr, name: string]
  /** What `Language.resolveModule` makes of the specifier. */
  | ['module', specifier: string]
  /** By its full dotted name. The global one is ''. */
  | ['namespace', name: string]
  /** The result of a call. Calling a class gives an instance. */
  | ['call', callee: Expr, ...args: Expr[]]
  /** A value of a class, interface, alias or type parameter: `new T()`, or the annotation `T<A>`. */
  | ['instance', type: Expr, ...typeArguments: Expr[]]
  /** A generic function with its type arguments given. */
  | ['generic', callee: Expr, ...typeArguments: Expr[]]
  /** Bound to a name by `FactBuilder.typeParameter`. */
  | ['variable', name: string, scope: ScopeId, bound: Expr]
  /** An instance of the type around the scope; as a result, the receiver's own type. */
  | ['this', scope: ScopeId]
  | ['super', scope: ScopeId]
  /** A union or an intersection: it has the members of each. */
  | ['either', ...options: Expr[]]
  /** An object literal or an unnamed type, whose members are the names of a scope. */
  | ['record', scope: ScopeId]
  | ['function', returns: Expr, ...parameters: Expr[]]
  /** A parameter of a function-typed value: what an unannotated lambda receives. */
  | ['parameter', of: Expr, position: number]
  | ['list', element: Expr]
  /** What iterating or indexing gives: a member named `[]`, or else an outside type's last type argument. */
  | ['element', of: Expr]
  | ['tuple', ...items: Expr[]]
  | ['item', of: Expr, position: number]
  /** The first type argument of a promise, task or future; anything else is itself. */
  | ['await', of: Expr]
  /** A value that a guard has shown to be of a type, if that is one of the repository's. */
  | ['narrowed', of: Expr, to: Expr];

export interface Binding {
  name: string;
  value: Expr;
  /** An import, a re-export or a destructured member: using the name uses what it stands for. */
  alias?: boolean;
}

export interface Scope {
  parent?: ScopeId;
  bindings: Binding[];
  /** Modules, namespaces or values whose members are all visible here, and to whoever imports this scope. */
  wildcards?: Expr[];
  /** Its symbols are shared with every scope of this dotted name in the language's family. */
  namespace?: string;
  /** The type or module symbol whose members it holds. */
  owner?: SymbolId;
  /** The type that it adds members to from afar: a Go receiver, a Rust `impl`, C++'s `Type::method`. */
  extension?: { type: Expr; bases?: Expr[] };
}

export type SymbolKind =
  | 'function'
  | 'method'
  | 'constructor'
  | 'class'
  | 'interface'
  | 'enum'
  | 'type'
  | 'module'
  | 'field'
  | 'variable';

export interface Arity {
  min: number;
  /** Null when it takes any number. */
  max: number | null;
}

/** What an extractor says of a symbol. */
export interface SymbolTraits {
  name: string;
  kind: SymbolKind;
  /** Without the receiver. */
  arity?: Arity | undefined;
  /** A variable's or field's value, what an alias names, or a function's `['function', …]`. */
  value?: Expr | undefined;
  /** `['instance', …]` of each base, interface or mixin, in the order in which members are looked up. */
  bases?: Expr[] | undefined;
  typeParameters?: Expr[] | undefined;
  /** For a method of an object literal, its namesake in the type that the literal's place calls for. */
  fulfils?: Expr | undefined;
  exported?: boolean | undefined;
  /** Not shared with its namespace, as C's `static`. */
  fileOnly?: boolean | undefined;
  /** A prototype or an overload's signature: a definition of the same name is preferred to it. */
  declarationOnly?: boolean | undefined;
  /** It can be called on a value of an outside type, as C#'s extension methods can. */
  extendsAny?: boolean | undefined;
  /** It stands in for an outside namesake in some builds only, so no use of it is certain. */
  standIn?: boolean | undefined;
  static?: boolean | undefined;
  /** An `unbound` use passes its receiver as the first argument. */
  hasReceiver?: boolean | undefined;
  test?: boolean | undefined;
  entry?: boolean | undefined;
}

/** Lines and columns count from 1. */
export interface SymbolFact extends SymbolTraits {
  /** Where its name is. */
  line: number;
  column: number;
  startLine: number;
  endLine: number;
  /** What comes before its body, on one line. */
  signature: string;
  /** Both ignore how much white space there is. */
  signatureHash: number;
  bodyHash: number;
  scope: ScopeId;
  /** The symbol whose text it lies in. */
  parent?: SymbolId | undefined;
  members?: ScopeId;
}

export type UseKind = 'call' | 'reference' | 'import' | 'extends' | 'implements';

export interface UseFact {
  kind: UseKind;
  name: string;
  /** A `name`, `type`, `member`, `super` or `symbol`: what is used, not the result of calling it. */
  target: Expr;
  line: number;
  column: number;
  from?: SymbolId | undefined;
  /** Null with a spread; absent where there is no list, as in JSX. */
  arguments?: number | null | undefined;
  /** It names a method through its type, as Rust's `Type::method(x)` does. */
  unbound?: boolean;
  /** Written `name[x](…)`, which in Go calls a generic function, and only refers to anything else. */
  indexed?: boolean;
}

export interface ImportFact {
  specifier: string;
  line: number;
  typeOnly?: boolean | undefined;
}

export interface RouteFact {
  framework: string;
  /** In capitals: `GET`, `ANY`, or `TOOL` for an MCP tool, whose `path` is its name. */
  method: string;
  path: string;
  line: number;
  handler: Expr;
  /** What it is added to, whose mounts put their prefixes before `path`. */
  router?: Expr | undefined;
}

/** A router is a `FactBuilder.router`, a module, or the symbol that holds or fills one. */
export interface MountFact {
  router: Expr;
  prefix: string;
  /** The router that it is mounted on. Absent for the prefix that a router is made with. */
  on?: Expr;
  /** It stands in place of the prefix that the router was made with. */
  replaces?: boolean;
}
