import type { SymbolKind } from '../schemas/graph';

export type { SymbolKind };

/**
 * The symbols, scopes, uses and imports of one source file, in a form that is the same for every language.
 * Facts are stored by content hash, so nothing in them may depend on the file's path.
 */
export interface FileFacts {
  symbols: SymbolFact[];
  /** The first scope is the file's top level. */
  scopes: LexicalScope[];
  /** The first expression is always `unknown`. */
  expressions: Expression[];
  uses: UseFact[];
  imports: ImportFact[];
  routes: RouteFact[];
  mounts?: MountFact[];
  /** The names whose existence the file tests at run time, as `hasattr` and `typeof` do. */
  probed?: string[];
  providers?: ProviderFact[];
  /** The scope whose names an importer sees. */
  exports: ScopeId;
}

/** A list that is read one item at a time. An array is one. */
export interface Items<Item> {
  readonly length: number;
  at(index: number): Item | undefined;
}

/** A file's facts as the resolver reads them from the store. Each part is unpacked when it is first needed. */
export interface StoredFacts extends Readonly<Omit<FileFacts, 'scopes' | 'expressions'>> {
  readonly scopes: Items<LexicalScope>;
  readonly expressions: Items<Expression>;
  /** The scopes that have an `extension`. */
  readonly extensions: readonly ScopeId[];
  /** The uses of the kind `import`. */
  readonly imported: readonly UseFact[];
  /** Returns the uses of one name, which costs far less than reading `uses`. */
  usesNamed(name: string): readonly UseFact[];
}

/**
 * An index into `FileFacts.expressions`. A type is represented by the expression for a value of that type.
 */
export type Expr = number;
export type ScopeId = number;
export type SymbolId = number;

export const unknown: Expr = 0;
export const fileScope: ScopeId = 0;

/** The member that holds the call signatures of a type whose values can be called. */
export const callKey = '[call]';
/** The member that holds a value whose members a type also exposes, as with `Deref` in Rust. */
export const delegateKey = '[delegate]';

/**
 * A node of the small expression language that extractors translate source code into. The resolver evaluates
 * these to find which symbol a name refers to.
 */
export type Expression =
  | ['unknown']
  /** A value that the repository does not define, such as a string or a number. */
  | ['external']
  /** A name, looked up from a scope. A name that nothing declares is external. */
  | ['name', name: string, scope: ScopeId]
  /** A name looked up as a type, which skips variables and functions. */
  | ['type', name: string, scope: ScopeId]
  | ['symbol', symbol: SymbolId]
  /** A generated member, such as a getter. Using it is a use of the field, but its value is its own. */
  | ['accessor', field: SymbolId, value: Expr]
  | ['member', of: Expr, name: string]
  /** The module that `ModuleResolver.resolveModule` finds for the specifier. */
  | ['module', specifier: string]
  /** A namespace, by its full dotted name. The global namespace is ''. */
  | ['namespace', name: string]
  /** The result of a call. Calling a class gives an instance. */
  | ['call', callee: Expr, ...args: Expr[]]
  /** A value of a class, interface, alias or type parameter: `new T()`, or the annotation `T<A>`. */
  | ['instance', type: Expr, ...typeArguments: Expr[]]
  /** A generic function with explicit type arguments. */
  | ['generic', callee: Expr, ...typeArguments: Expr[]]
  /** A type parameter, as bound by `FactBuilder.typeParameter`. */
  | ['variable', name: string, scope: ScopeId, bound: Expr]
  /** An instance of the type that encloses the scope. As a return type, it means the receiver's type. */
  | ['this', scope: ScopeId]
  | ['super', scope: ScopeId]
  /** A union or an intersection type. Either way, it has the members of each option. */
  | ['union', ...options: Expr[]]
  /** An object literal or an anonymous type. Its members are the names bound in the scope. */
  | ['record', scope: ScopeId]
  | ['function', returns: Expr, ...parameters: Expr[]]
  /** The type of a function value's parameter. It gives an unannotated lambda its parameter types. */
  | ['parameter', of: Expr, position: number]
  /**
   * The type that a call expects for an argument. The number of arguments chooses among overloads, and the earlier
   * arguments decide type parameters.
   */
  | ['argument', callee: Expr, count: number, ...earlier: Expr[]]
  /** The type of a last parameter that collects the remaining arguments: a list or a tuple. */
  | ['rest', of: Expr]
  | ['list', element: Expr]
  /**
   * The result of iterating or indexing: the member named `[]`, or else the last type argument of an external
   * type.
   */
  | ['element', of: Expr]
  /** The result of a conventional constructor, such as `Type::new(…)`. If the type is external, that is a value of it. */
  | ['made', result: Expr, type: Expr]
  /** The result of `+` in a language with the primitive types of `resolve/fit.ts`. */
  | ['sum', left: Expr, right: Expr]
  | ['tuple', ...items: Expr[]]
  | ['item', of: Expr, position: number]
  /** The first type argument of a promise, task or future. Awaiting any other value gives that value. */
  | ['await', of: Expr]
  /**
   * A value that a type guard has narrowed. The narrowing applies only if the repository defines the type.
   */
  | ['narrowed', of: Expr, to: Expr]
  /** A value that a type guard has found not to be of this type. */
  | ['excluded', of: Expr, type: Expr];

/** A name in a scope, with the expression for its value. */
export interface Binding {
  name: string;
  value: Expr;
  /** Set for an import, a re-export or a destructured member. Using the name counts as using its target. */
  alias?: boolean;
}

/** A region of a file in which names are bound: the top level, a type's body, a function or a block. */
export interface LexicalScope {
  parent?: ScopeId;
  bindings: Binding[];
  /**
   * Modules, namespaces or values whose members are all visible in this scope and to its importers, as with
   * `import *`.
   */
  wildcards?: Expr[];
  /** The dotted name of its namespace. All scopes of one language with this name share their symbols. */
  namespace?: string;
  /** The type or module whose body this scope is. */
  owner?: SymbolId;
  /**
   * The type to which this scope adds members from outside its declaration, as a Go receiver, a Rust `impl`
   * and C++'s `Type::method` do.
   */
  extension?: { type: Expr; bases?: Expr[]; typeArguments?: Expr[] };
}

/** How many arguments a function accepts. */
export interface Arity {
  min: number;
  /** `null` when there is no upper limit. */
  max: number | null;
}

/**
 * The properties of a symbol that a language's extractor supplies. `FactBuilder` adds the position and
 * hashes.
 */
export interface SymbolTraits {
  name: string;
  kind: SymbolKind;
  /** The receiver is not counted. */
  arity?: Arity | undefined;
  /**
   * The value of a variable or field, the target of a type alias, or the `['function', …]` type of a
   * function.
   */
  value?: Expr | undefined;
  /**
   * An `['instance', …]` for each base class, interface or mixin, in the order in which members are looked
   * up. An `unknown` among them says that the type may have members that its source does not show.
   */
  bases?: Expr[] | undefined;
  typeParameters?: Expr[] | undefined;
  /** For a method of an object literal, the member of the same name in the literal's contextual type. */
  contextualMember?: Expr | undefined;
  /** For a decorated function, what its outermost decorator returns, which is what its name then holds. */
  decorated?: Expr | undefined;
  /** For a variable that holds a function under another name or in a wrapper, that function. */
  wraps?: Expr | undefined;
  /** The variable is a type that has the function in `wraps` injected, so any use of it calls that function. */
  injects?: boolean | undefined;
  /** The wrapper is not known to call the function in `wraps`. */
  hasUnknownWrapper?: boolean | undefined;
  exported?: boolean | undefined;
  /** The symbol is not visible to the rest of its namespace, like a `static` function in C. */
  fileOnly?: boolean | undefined;
  /** The symbol may be visible in every file, as those of a script or of `declare global` are. */
  global?: boolean | undefined;
  /** The symbol is a prototype or an overload signature. A definition of the same name is preferred to it. */
  declarationOnly?: boolean | undefined;
  /** The symbol can be called on a value of an external type, like an extension method in C#. */
  extensionMethod?: boolean | undefined;
  /** The symbol replaces an external one of the same name in some builds only, so no use of it is certain. */
  conditionalFallback?: boolean | undefined;
  static?: boolean | undefined;
  /** The method takes a receiver, which an `unbound` use passes as the first argument. */
  hasReceiver?: boolean | undefined;
  test?: boolean | undefined;
  entry?: boolean | undefined;
}

/** A symbol as it is stored. Lines and columns count from 1. */
export interface SymbolFact extends SymbolTraits {
  /** The position of the symbol's name. */
  line: number;
  column: number;
  startLine: number;
  endLine: number;
  /** The column at which it starts, the line and column at which its body starts, and the column after its end. */
  bounds: [start: number, bodyLine: number, bodyColumn: number, end: number];
  /** The text before the symbol's body, on one line. */
  signature: string;
  /** Both hashes ignore differences in the amount of whitespace. */
  signatureHash: number;
  bodyHash: number;
  scope: ScopeId;
  /** The symbol that encloses this one in the source. */
  parent?: SymbolId | undefined;
  members?: ScopeId;
}

export type UseKind = 'call' | 'reference' | 'import' | 'extends' | 'implements';

/** One occurrence of a name, before it is resolved to a symbol. */
export interface UseFact {
  kind: UseKind;
  name: string;
  /**
   * The expression for what is used, not for the result of calling it: a `name`, `type`, `member`, `super` or
   * `symbol`.
   */
  target: Expr;
  line: number;
  column: number;
  from?: SymbolId | undefined;
  /**
   * The number of arguments. It is `null` with a spread, and absent where there is no argument list, as in
   * JSX.
   */
  arguments?: number | null | undefined;
  /** The arguments, in a language that chooses among overloads by their types. */
  argumentValues?: Expr[] | undefined;
  /** The use assigns to a member, which in a dynamic language creates it. */
  assigns?: boolean;
  /** The use names what a framework injects here, so it also uses the providers of that name. */
  injected?: boolean;
  /** The use is among a macro's tokens, where a name need not mean what it does in code. */
  inMacro?: boolean;
  /** The use is a keyword argument, which names a field if a class with a generated constructor is called. */
  keyword?: boolean;
  /** The use names a method through its type, as Rust's `Type::method(x)` does. */
  unbound?: boolean;
  /**
   * The use calls the name only if that is a function, and otherwise reads it, as with `name[x](…)` in Go and
   * `name.call(…)` in JavaScript.
   */
  onlyIfFunction?: boolean;
}

interface ImportFact {
  specifier: string;
  line: number;
  typeOnly?: boolean | undefined;
}

/** An HTTP route or an MCP tool, as one file declares it. */
export interface RouteFact {
  framework: string;
  /**
   * The method in upper case, such as `GET` or `ANY`. For an MCP tool it is `TOOL`, and `path` is the tool's
   * name.
   */
  method: string;
  path: string;
  line: number;
  handler: Expr;
  /** The router that the route is added to. The prefixes of that router's mounts go before `path`. */
  router?: Expr | undefined;
  /**
   * For a handler that is a member of a class, the external bases that supply it. If the class has neither the member
   * nor one of these, there is no such route.
   */
  suppliedBy?: string[];
}

/** A factory or a class that a framework uses wherever a type or a token is injected. */
interface ProviderFact {
  /** The name of the type or token. The file must also have a use of this name. */
  name: string;
  token: Expr;
  provider: Expr;
}

/**
 * Attaches a router under a path prefix. A router is a `FactBuilder.router` value, a module, or a symbol that
 * holds a router or adds routes to one.
 */
export interface MountFact {
  router: Expr;
  prefix: string;
  /** The parent router. It is absent for the prefix that a router is created with. */
  on?: Expr;
  /** This prefix replaces the one that the router was created with. */
  replaces?: boolean;
}
