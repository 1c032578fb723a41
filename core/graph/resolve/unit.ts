import type { Binding, LexicalScope, ScopeId, StoredFacts, SymbolFact, SymbolKind } from '../facts';
import type { GraphSymbol } from '../graph';
import type { Language } from '../language';
import { bindingFinder } from '../parse/bindings';
import { factsOf, type ParsedFile } from '../parse/parsed';
import { lastName } from '../parse/summarize';
import type { SourceFile } from './sources';

const typeKinds: ReadonlySet<SymbolKind> = new Set(['class', 'interface', 'enum', 'module']);
const callableKinds: ReadonlySet<SymbolKind> = new Set(['function', 'method', 'constructor']);

export const hasMembers = ({ kind }: GraphSymbol) => typeKinds.has(kind);
/** Checks whether all of a file was understood, so that a name that it does not show is not in it. */
export const isWhole = ({ parsed: { summary } }: SourceFile) => !summary.skipped && !summary.hasErrors;
export const hasCallableKind = ({ kind }: GraphSymbol) => callableKinds.has(kind);

interface PlainInstance {
  kind: 'instance';
  symbol: Declaration;
  args: readonly [];
}

/**
 * A symbol with its file and its stored fact, which the resolver needs. Neither is a property of its own, so that a
 * query never copies them into a result.
 */
export class Declaration implements GraphSymbol {
  readonly name: string;
  readonly kind: SymbolKind;
  readonly path: string;
  readonly line: number;
  readonly column: number;
  readonly startLine: number;
  readonly endLine: number;
  readonly bounds: SymbolFact['bounds'];
  readonly arity: SymbolFact['arity'];
  readonly signature: string;
  readonly signatureHash: number;
  readonly bodyHash: number;
  readonly exported: boolean;
  readonly declarationOnly: boolean;
  readonly test: boolean;
  readonly entry: boolean;
  readonly #unit: CompilationUnit;
  readonly #fact: SymbolFact;
  #instance: PlainInstance | undefined;

  constructor(
    unit: CompilationUnit,
    fact: SymbolFact,
    readonly id: string,
    readonly container: string | undefined,
    readonly parent: GraphSymbol | undefined,
  ) {
    this.#unit = unit;
    this.#fact = fact;
    this.path = unit.path;
    this.name = fact.name;
    this.kind = fact.kind;
    this.line = fact.line;
    this.column = fact.column;
    this.startLine = fact.startLine;
    this.endLine = fact.endLine;
    this.bounds = fact.bounds;
    this.arity = fact.arity;
    this.signature = fact.signature;
    this.signatureHash = fact.signatureHash;
    this.bodyHash = fact.bodyHash;
    this.exported = fact.exported === true;
    this.declarationOnly = fact.declarationOnly === true;
    this.test = unit.isTest || fact.test === true || parent?.test === true;
    this.entry = fact.entry === true;
  }

  /** A value of this type, with no type arguments. It is always the same object, so results can be cached by it. */
  get instance(): PlainInstance {
    this.#instance ??= { kind: 'instance', symbol: this, args: [] };
    return this.#instance;
  }

  get unit(): CompilationUnit {
    return this.#unit;
  }

  get fact(): SymbolFact {
    return this.#fact;
  }
}

export function isPrivate({ signature, name }: GraphSymbol): boolean {
  return /\bprivate\s/.test(signature.slice(0, signature.indexOf(name)).replace(/"[^"]*(?:"|$)/g, ''));
}

/** Checks whether a field has a getter or the like that the compiler or Lombok writes. */
function hasAccessor({ unit, fact }: Declaration): boolean {
  const { expressions, symbols } = unit.facts;
  for (let id = 0; id < expressions.length; id++) {
    const node = expressions.at(id);
    if (node?.[0] === 'accessor' && symbols[node[1]] === fact) return true;
  }
  return false;
}

const privacy = new WeakMap<GraphSymbol, boolean>();

/** Checks for a private symbol of Java or Kotlin, which the compiler lets no other file use. */
export function isPrivateToFile(symbol: GraphSymbol): boolean {
  const { kind, path } = symbol;
  // The signature of a Kotlin constructor has the modifiers of its parameters.
  const mayBe = path.endsWith('.java') || (path.endsWith('.kt') && kind !== 'constructor');
  const known =
    privacy.get(symbol) ??
    (mayBe && isPrivate(symbol) && !(kind === 'field' && hasAccessor(symbol as Declaration)));
  privacy.set(symbol, known);
  return known;
}

/** Checks for a member of a private Java class that no other file can name, since nothing in its file hands it on. */
export function isInPrivateClass({ parent, unit }: Declaration): boolean {
  if (parent?.kind !== 'class' || !unit.path.endsWith('.java') || !isPrivateToFile(parent)) return false;
  const { bases = [], provided } = unit.parsed.summary;
  return !bases.includes(parent.name) && !provided;
}

/** Checks whether a member is in a block that implements a trait for a type. */
export const isInTraitBlock = ({ unit, fact }: Declaration) =>
  Boolean(unit.scope(fact.scope).extension?.bases?.length);

const units = new WeakMap<ParsedFile, Map<string, CompilationUnit>>();
const noBindings: readonly Binding[] = [];
let nextId = 0;

/** One source file, or with an empty path a language's stubs. It unpacks the file's facts and creates its symbols on first use. */
export class CompilationUnit implements SourceFile {
  readonly id = nextId++;
  readonly path: string;
  readonly hash: string;
  readonly language: Language;
  readonly parsed: ParsedFile;
  readonly isStub: boolean;
  readonly isTest: boolean;
  #findBindings: ReturnType<typeof bindingFinder> | undefined;
  #facts: StoredFacts | undefined;
  #symbols: Declaration[] | undefined;

  /** A unit holds nothing that was resolved, so the graphs that have the same file share it. */
  static of(file: SourceFile): CompilationUnit {
    const byPath = units.get(file.parsed) ?? new Map<string, CompilationUnit>();
    const unit = byPath.get(file.path) ?? new CompilationUnit(file);
    units.set(file.parsed, byPath.set(file.path, unit));
    return unit;
  }

  private constructor(file: SourceFile) {
    this.isStub = file.path === '';
    this.isTest = file.language.isTest(file.path);
    this.path = file.path;
    this.hash = file.hash;
    this.language = file.language;
    this.parsed = file.parsed;
  }

  get facts(): StoredFacts {
    this.#facts ??= factsOf(this.parsed);
    return this.#facts;
  }

  get symbols(): readonly Declaration[] {
    this.#symbols ??= this.#declare();
    return this.#symbols;
  }

  scope(id: ScopeId): LexicalScope {
    return this.facts.scopes.at(id) ?? { bindings: [] };
  }

  bindings(id: ScopeId, name: string): readonly Binding[] {
    this.#findBindings ??= bindingFinder(this.facts.scopes);
    return this.#findBindings(id, name) ?? noBindings;
  }

  #declare(): Declaration[] {
    const { path, facts } = this;
    const symbols: Declaration[] = [];
    const repeats = new Map<string, number>();
    for (const fact of facts.symbols) {
      const parent = symbols[fact.parent ?? -1];
      const { extension, owner } = this.scope(fact.scope);
      const holder = symbols[owner ?? -1] ?? parent;
      const container = extension
        ? lastName(facts, extension.type)
        : holder &&
          (holder.container && holder.name
            ? `${holder.container}.${holder.name}`
            : holder.container || holder.name);
      const fullName = container ? `${container}.${fact.name}` : fact.name;
      const repeat = (repeats.get(fullName) ?? 0) + 1;
      repeats.set(fullName, repeat);
      const id = `${path}#${fullName}${repeat > 1 ? `~${repeat}` : ''}`;
      symbols.push(new Declaration(this, fact, id, container, parent));
    }
    return symbols;
  }
}
