import type { Binding, Facts, Scope, ScopeId, SymbolFact, SymbolKind } from '../facts';
import type { GraphSymbol } from '../graph';
import type { Language } from '../language';
import { factsOf, type Parsed } from '../parse/parsed';
import { lastName } from '../parse/summarize';
import type { SourceFile } from './sources';

const typeKinds: ReadonlySet<SymbolKind> = new Set(['class', 'interface', 'enum', 'module']);
const callableKinds: ReadonlySet<SymbolKind> = new Set(['function', 'method', 'constructor']);

export const hasMembers = ({ kind }: GraphSymbol) => typeKinds.has(kind);
export const isCallable = ({ kind }: GraphSymbol) => callableKinds.has(kind);

/** A symbol, with what the resolver needs of it kept out of what a query might copy. */
export interface Declaration extends GraphSymbol {
  readonly unit: Unit;
  readonly fact: SymbolFact;
}

const longScope = 12;
const tables = new WeakMap<Scope, Map<string, Binding[]>>();
let nextId = 0;

/** A file at its path, in one graph. */
export class Unit implements SourceFile {
  readonly id = nextId++;
  readonly path: string;
  readonly hash: string;
  readonly language: Language;
  readonly parsed: Parsed;
  #facts: Facts | undefined;
  #symbols: Declaration[] | undefined;

  constructor(
    file: SourceFile,
    readonly isLibrary = false,
  ) {
    this.path = file.path;
    this.hash = file.hash;
    this.language = file.language;
    this.parsed = file.parsed;
  }

  get facts(): Facts {
    this.#facts ??= factsOf(this.parsed);
    return this.#facts;
  }

  get symbols(): readonly Declaration[] {
    this.#symbols ??= this.#declare();
    return this.#symbols;
  }

  scope(id: ScopeId): Scope {
    return this.facts.scopes[id] ?? { bindings: [] };
  }

  bindings(id: ScopeId, name: string): readonly Binding[] {
    const scope = this.scope(id);
    if (scope.bindings.length < longScope) return scope.bindings.filter((binding) => binding.name === name);
    const table = tables.get(scope) ?? Map.groupBy(scope.bindings, (binding) => binding.name);
    tables.set(scope, table);
    return table.get(name) ?? [];
  }

  #declare(): Declaration[] {
    const { path, facts } = this;
    const isTest = this.language.isTest(path);
    const symbols: Declaration[] = [];
    const repeats = new Map<string, number>();
    for (const fact of facts.symbols) {
      const parent = symbols[fact.parent ?? -1];
      const { extension, owner } = this.scope(fact.scope);
      const holder = symbols[owner ?? -1] ?? parent;
      const container = extension
        ? lastName(facts, extension.type)
        : holder && [holder.container, holder.name].filter(Boolean).join('.');
      const fullName = container ? `${container}.${fact.name}` : fact.name;
      const repeat = (repeats.get(fullName) ?? 0) + 1;
      repeats.set(fullName, repeat);
      const symbol: GraphSymbol = {
        id: `${path}#${fullName}${repeat > 1 ? `~${repeat}` : ''}`,
        name: fact.name,
        kind: fact.kind,
        path,
        container,
        parent,
        line: fact.line,
        column: fact.column,
        startLine: fact.startLine,
        endLine: fact.endLine,
        arity: fact.arity,
        signature: fact.signature,
        signatureHash: fact.signatureHash,
        bodyHash: fact.bodyHash,
        exported: fact.exported === true,
        declarationOnly: fact.declarationOnly === true,
        test: isTest || fact.test === true || parent?.test === true,
        entry: fact.entry === true,
      };
      symbols.push(
        Object.defineProperties(symbol, { unit: { value: this }, fact: { value: fact } }) as Declaration,
      );
    }
    return symbols;
  }
}
