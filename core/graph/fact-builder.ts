import { crc32 } from 'node:zlib';
import { findSecrets, maskSecrets, secretMask } from '../reader/masking/masking';
import {
  type Expr,
  type Expression,
  type FileFacts,
  fileScope,
  type LexicalScope,
  type MountFact,
  type RouteFact,
  type ScopeId,
  type SymbolFact,
  type SymbolId,
  type SymbolTraits,
  type UseFact,
  type UseKind,
  unknown,
} from './facts';

/** A range of offsets in the source text. Every tree-sitter node satisfies this type. */
interface TextSpan {
  readonly startIndex: number;
  readonly endIndex: number;
}

export interface SymbolSpans {
  whole: TextSpan;
  name?: TextSpan | null | undefined;
  /** The symbol's body. Its signature is the text before this. */
  body?: TextSpan | null | undefined;
}

/**
 * Secrets at least this long are masked wherever they appear. A shorter one, such as `postgres`, may also be
 * an identifier, so it is masked only as a whole string.
 */
const minLongSecretLength = 20;
const maxSignatureLength = 300;

function hashOf(expression: readonly unknown[]): number {
  let hash = 0;
  for (const part of expression) {
    if (typeof part !== 'string') hash = Math.imul(hash ^ (part as number), 0x9e3779b1) + 1;
    else for (let at = 0; at < part.length; at++) hash = Math.imul(hash ^ part.charCodeAt(at), 0x01000193);
  }
  return hash >> 3;
}

const isSame = (one: readonly unknown[], other: readonly unknown[]) =>
  one.length === other.length && one.every((part, at) => part === other[at]);

const oneLine = (text: string) => text.replace(/\s{2,}|[^\S ]/g, ' ').trim();

/**
 * Collects a file's facts while a language's extractor walks its syntax tree. A name may be used before it is
 * bound.
 */
export class FactBuilder {
  readonly facts: FileFacts = {
    symbols: [],
    scopes: [{ bindings: [] }],
    expressions: [['unknown']],
    uses: [],
    imports: [],
    routes: [],
    exports: fileScope,
  };
  /** The scope in which names are currently bound and looked up. */
  scope: ScopeId = fileScope;
  /** The symbol that encloses the node being walked. New uses and nested symbols belong to it. */
  current: SymbolId | undefined;
  readonly #expressionIds = new Map<number, Expr>([[hashOf(['unknown']), unknown]]);
  readonly #lineStarts = [0];
  #otherNames: ScopeId | undefined;
  readonly hasSecrets: boolean;
  /**
   * The file's secrets. They are found in the whole text, because the context that identifies a secret
   * may lie outside the signature that contains it.
   */
  readonly #secrets: string[];

  constructor(readonly source: string) {
    const secrets = findSecrets(source, 'code').map(({ start, end }) => source.slice(start, end));
    this.hasSecrets = secrets.length > 0;
    this.#secrets = [...new Set(secrets)];
    for (let end = source.indexOf('\n'); end >= 0; end = source.indexOf('\n', end + 1))
      this.#lineStarts.push(end + 1);
  }

  /**
   * Masks secrets in a name or a signature. This must happen before the text is truncated, stored or
   * searched.
   */
  #masked(text: string): string {
    if (!this.hasSecrets) return text;
    return this.#secrets.reduce(
      (rest, secret) =>
        secret.length >= minLongSecretLength
          ? rest.replaceAll(secret, secretMask)
          : rest.replaceAll(`"${secret}"`, `"${secretMask}"`).replaceAll(`'${secret}'`, `'${secretMask}'`),
      maskSecrets(text, 'code'),
    );
  }

  expr(...expression: Expression): Expr {
    const { expressions } = this.facts;
    // Where two expressions have one hash, the later one takes the next free number.
    for (let key = hashOf(expression); ; key++) {
      const known = this.#expressionIds.get(key);
      if (known === undefined) {
        this.#expressionIds.set(key, expressions.length);
        return expressions.push(expression) - 1;
      }
      if (isSame(expression, expressions[known] ?? [])) return known;
    }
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

  union(options: readonly Expr[]): Expr {
    const distinct = [...new Set(options)];
    return distinct.length > 1 ? this.expr('union', ...distinct) : (distinct[0] ?? unknown);
  }

  /** Creates a scope inside the current one. Enter it with `within`, or by setting `scope`. */
  newScope(traits: Omit<LexicalScope, 'bindings'> = {}): ScopeId {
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

  /** Binds a local variable or a parameter. A name bound twice in one scope has the union of both values. */
  bind(name: string, value: Expr, scope = this.scope): void {
    this.scopeAt(scope).bindings.push({ name, value });
  }

  alias(name: string, value: Expr, scope = this.scope): void {
    this.scopeAt(scope).bindings.push({ name, value, alias: true });
  }

  /** Tells the index that the target is also used under this name, without binding the name anywhere. */
  alsoKnownAs(name: string, target: Expr): void {
    this.#otherNames ??= this.newScope();
    this.alias(name, target, this.#otherNames);
  }

  /** Records that calling a variable calls `target`. */
  wraps(variable: SymbolId, target: Expr, isKnown = true): void {
    Object.assign(this.symbolAt(variable), { wraps: target, hasUnknownWrapper: isKnown ? undefined : true });
    this.alsoKnownAs(this.symbolAt(variable).name, target);
  }

  wildcard(of: Expr, scope = this.scope): void {
    const target = this.scopeAt(scope);
    target.wildcards = [...(target.wildcards ?? []), of];
  }

  /** Binds a type parameter. The caller adds the result to its symbol's `typeParameters`. */
  typeParameter(name: string, bound = unknown): Expr {
    const variable = this.expr('variable', name, this.scope, bound);
    this.bind(name, variable);
    return variable;
  }

  /** Declares a symbol and binds its name. Fields that are known only later can be set through `symbolAt`. */
  symbol(traits: SymbolTraits, { whole, name, body }: SymbolSpans, scope = this.scope): SymbolId {
    const bodyStart = body?.startIndex ?? whole.endIndex;
    const signature = oneLine(this.source.slice(whole.startIndex, bodyStart));
    const bodyAt = this.#positionOf({ startIndex: bodyStart });
    const id = this.facts.symbols.length;
    this.facts.symbols.push({
      ...traits,
      name: this.#masked(traits.name),
      ...this.#positionOf(name ?? whole),
      startLine: this.lineOf(whole.startIndex),
      endLine: this.lineOf(Math.max(whole.startIndex, whole.endIndex - 1)),
      bounds: [
        this.#positionOf(whole).column,
        bodyAt.line,
        bodyAt.column,
        this.#positionOf({ startIndex: Math.max(whole.startIndex, whole.endIndex - 1) }).column + 1,
      ],
      signature: this.#masked(signature).slice(0, maxSignatureLength),
      signatureHash: crc32(signature),
      bodyHash: crc32(oneLine(this.source.slice(bodyStart, whole.endIndex))),
      scope,
      parent: this.current,
    });
    this.bind(traits.name, this.expr('symbol', id), scope);
    return id;
  }

  /**
   * Records a use of `target`, whose name is at `at`. Uses of local variables are dropped afterwards, so an
   * extractor need not avoid them.
   */
  use(kind: UseKind, target: Expr, at: TextSpan, argumentCount?: number | null): UseFact {
    const written = this.source.slice(at.startIndex, at.endIndex);
    // A name can be a string, as in `table['name']()`. Masking every name would be slow.
    const isSecret =
      written.length >= minLongSecretLength && this.#secrets.some((secret) => written.includes(secret));
    const name = isSecret ? this.#masked(written) : written;
    const { line, column } = this.#positionOf(at);
    const use = { kind, name, target, line, column, from: this.current, arguments: argumentCount };
    this.facts.uses.push(use);
    return use;
  }

  /** Records that the file imports a module, and returns the expression for that module. */
  import(specifier: string, at: TextSpan, typeOnly?: boolean): Expr {
    this.facts.imports.push({ specifier, line: this.lineOf(at.startIndex), typeOnly });
    return this.expr('module', specifier);
  }

  route(route: Omit<RouteFact, 'line'>, at: TextSpan): void {
    this.facts.routes.push({ ...route, path: this.#masked(route.path), line: this.lineOf(at.startIndex) });
  }

  /** Returns a unique value that identifies a router, so that it can be followed across files. */
  router(): Expr {
    return this.expr('record', this.newScope());
  }

  mount(mount: MountFact): void {
    this.facts.mounts ??= [];
    this.facts.mounts.push({ ...mount, prefix: this.#masked(mount.prefix) });
  }

  probe(name: string | undefined): void {
    if (name) this.facts.probed = [...new Set(this.facts.probed).add(name)];
  }

  provide(name: string, token: Expr, provider: Expr): void {
    this.facts.providers ??= [];
    this.facts.providers.push({ name, token, provider });
    this.alsoKnownAs(name, provider);
  }

  /** Runs `walk`, and marks the uses that it records as injected. */
  injecting<Result>(walk: () => Result): Result {
    const first = this.facts.uses.length;
    const result = walk();
    for (const use of this.facts.uses.slice(first)) use.injected = true;
    return result;
  }

  symbolAt(id: SymbolId): SymbolFact {
    return this.facts.symbols[id] as SymbolFact;
  }

  scopeAt(id: ScopeId): LexicalScope {
    return this.facts.scopes[id] as LexicalScope;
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

  #positionOf({ startIndex }: Pick<TextSpan, 'startIndex'>) {
    const line = this.lineOf(startIndex);
    return { line, column: startIndex - (this.#lineStarts[line - 1] ?? 0) + 1 };
  }
}
