import { crc32 } from 'node:zlib';
import { findSecrets, maskSecrets, secretMask } from '../reader/masking/masking';
import {
  type Expr,
  type Expression,
  type Facts,
  fileScope,
  type MountFact,
  type RouteFact,
  type Scope,
  type ScopeId,
  type SymbolFact,
  type SymbolId,
  type SymbolTraits,
  type UseKind,
  unknown,
} from './facts';

/** A tree-sitter node is one. */
export interface Span {
  readonly startIndex: number;
  readonly endIndex: number;
}

export interface SymbolSpans {
  whole: Span;
  name?: Span | null | undefined;
  /** The signature ends where this starts. */
  body?: Span | null | undefined;
}

/** A shorter secret, such as `postgres`, may also be a name. */
const shortestKnownByItself = 20;
const maxSignatureLength = 300;

const oneLine = (text: string) => text.replace(/\s+/g, ' ').trim();

/** Collects a file's facts while an extractor walks its tree. Names may be used before they are bound. */
export class FactBuilder {
  readonly facts: Facts = {
    symbols: [],
    scopes: [{ bindings: [] }],
    expressions: [['unknown']],
    uses: [],
    imports: [],
    routes: [],
    exports: fileScope,
  };
  /** Where names are bound and looked up now. */
  scope: ScopeId = fileScope;
  /** The symbol that uses and nested symbols now belong to. */
  current: SymbolId | undefined;
  readonly #known = new Map<string, Expr>([['unknown', unknown]]);
  readonly #lineStarts = [0];
  readonly hasSecrets: boolean;
  /** What gives one of these away may stand outside the signature that holds it. */
  readonly #longSecrets: string[];

  constructor(readonly source: string) {
    const secrets = findSecrets(source, 'code').map(({ start, end }) => source.slice(start, end));
    this.hasSecrets = secrets.length > 0;
    this.#longSecrets = [...new Set(secrets)].filter(({ length }) => length >= shortestKnownByItself);
    for (let end = source.indexOf('\n'); end >= 0; end = source.indexOf('\n', end + 1))
      this.#lineStarts.push(end + 1);
  }

  /** Names and signatures are stored, cut short and searched, so they lose their secrets first. */
  #masked(text: string): string {
    if (!this.hasSecrets) return text;
    return this.#longSecrets.reduce(
      (rest, secret) => rest.replaceAll(secret, secretMask),
      maskSecrets(text, 'code'),
    );
  }

  expr(...expression: Expression): Expr {
    const key = expression.join(' ');
    const known = this.#known.get(key);
    if (known !== undefined) return known;
    this.#known.set(key, this.facts.expressions.length);
    return this.facts.expressions.push(expression) - 1;
  }

  name(name: string): Expr {
    return this.expr('name', name, this.scope);
  }

  type(name: string): Expr {
    return this.expr('type', name, this.scope);
  }

  member(of: Expr, name: string): Expr {
    return this.expr('member', of, name);
  }

  /** A new scope inside the present one. Enter it with `within`, or by setting `scope`. */
  newScope(traits: Omit<Scope, 'bindings'> = {}): ScopeId {
    const id = this.facts.scopes.push({ parent: this.scope, ...traits, bindings: [] }) - 1;
    if (traits.owner !== undefined) this.symbolAt(traits.owner).members = id;
    return id;
  }

  within<Result>(scope: ScopeId, symbol: SymbolId | undefined, walk: () => Result): Result {
    const outer = { scope: this.scope, current: this.current };
    this.scope = scope;
    this.current = symbol ?? this.current;
    const result = walk();
    this.scope = outer.scope;
    this.current = outer.current;
    return result;
  }

  /** A local or a parameter. A name bound twice in one scope is either value. */
  bind(name: string, value: Expr, scope = this.scope): void {
    this.scopeAt(scope).bindings.push({ name, value });
  }

  alias(name: string, value: Expr, scope = this.scope): void {
    this.scopeAt(scope).bindings.push({ name, value, alias: true });
  }

  wildcard(of: Expr, scope = this.scope): void {
    const target = this.scopeAt(scope);
    target.wildcards = [...(target.wildcards ?? []), of];
  }

  /** Binds the name; put the result in the `typeParameters` of its symbol. */
  typeParameter(name: string, bound = unknown): Expr {
    const variable = this.expr('variable', name, this.scope, bound);
    this.bind(name, variable);
    return variable;
  }

  /** Declares a symbol and binds its name. What is learnt later can be set through `symbolAt`. */
  symbol(traits: SymbolTraits, { whole, name, body }: SymbolSpans, scope = this.scope): SymbolId {
    const bodyStart = body?.startIndex ?? whole.endIndex;
    const signature = oneLine(this.source.slice(whole.startIndex, bodyStart));
    const id = this.facts.symbols.length;
    this.facts.symbols.push({
      ...traits,
      name: this.#masked(traits.name),
      ...this.#place(name ?? whole),
      startLine: this.lineOf(whole.startIndex),
      endLine: this.lineOf(Math.max(whole.startIndex, whole.endIndex - 1)),
      signature: this.#masked(signature).slice(0, maxSignatureLength),
      signatureHash: crc32(signature),
      bodyHash: crc32(oneLine(this.source.slice(bodyStart, whole.endIndex))),
      scope,
      parent: this.current,
    });
    this.bind(traits.name, this.expr('symbol', id), scope);
    return id;
  }

  /** `at` is the name itself. Uses of locals are dropped at the end, so they may be recorded freely. */
  use(kind: UseKind, target: Expr, at: Span, argumentCount?: number | null): void {
    const name = this.source.slice(at.startIndex, at.endIndex);
    const { line, column } = this.#place(at);
    this.facts.uses.push({ kind, name, target, line, column, from: this.current, arguments: argumentCount });
  }

  /** Records that the file depends on a module, and gives that module. */
  import(specifier: string, at: Span, typeOnly?: boolean): Expr {
    this.facts.imports.push({ specifier, line: this.lineOf(at.startIndex), typeOnly });
    return this.expr('module', specifier);
  }

  route(route: Omit<RouteFact, 'line'>, at: Span): void {
    this.facts.routes.push({ ...route, path: this.#masked(route.path), line: this.lineOf(at.startIndex) });
  }

  /** A value that is like no other, so that a router can be followed from file to file. */
  router(): Expr {
    return this.expr('record', this.newScope());
  }

  mount(mount: MountFact): void {
    this.facts.mounts ??= [];
    this.facts.mounts.push(mount);
  }

  symbolAt(id: SymbolId): SymbolFact {
    return this.facts.symbols[id] as SymbolFact;
  }

  scopeAt(id: ScopeId): Scope {
    return this.facts.scopes[id] as Scope;
  }

  lineOf(index: number): number {
    let low = 0;
    let high = this.#lineStarts.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.#lineStarts[middle] ?? 0) <= index) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  #place({ startIndex }: Span) {
    const line = this.lineOf(startIndex);
    return { line, column: startIndex - (this.#lineStarts[line - 1] ?? 0) + 1 };
  }
}
