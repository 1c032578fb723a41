import type { Binding, FileFacts, LexicalScope, ScopeId, SymbolFact, SymbolKind } from '../facts';
import type { GraphSymbol } from '../graph';
import type { Language } from '../language';
import { factsOf, type ParsedFile } from '../parse/parsed';
import { lastName } from '../parse/summarize';
import type { SourceFile } from './sources';

const typeKinds: ReadonlySet<SymbolKind> = new Set(['class', 'interface', 'enum', 'module']);
const callableKinds: ReadonlySet<SymbolKind> = new Set(['function', 'method', 'constructor']);

export const hasMembers = ({ kind }: GraphSymbol) => typeKinds.has(kind);
/** Checks whether all of a file was understood, so that a name that it does not show is not in it. */
export const isWhole = ({ parsed: { summary } }: SourceFile) => !summary.skipped && !summary.hasErrors;
export const hasCallableKind = ({ kind }: GraphSymbol) => callableKinds.has(kind);

/**
 * A symbol with its file and its stored fact, which the resolver needs. Both are non-enumerable, so that a
 * query never copies them into a result.
 */
export interface Declaration extends GraphSymbol {
  readonly unit: CompilationUnit;
  readonly fact: SymbolFact;
}

/** Checks whether a member is in a block that implements a trait for a type. */
export const isInTraitBlock = ({ unit, fact }: Declaration) =>
  Boolean(unit.scope(fact.scope).extension?.bases?.length);

const longScope = 12;
const tables = new WeakMap<LexicalScope, Map<string, Binding[]>>();
let nextId = 0;

/** One source file in one graph. It unpacks the file's facts and creates its symbols on first use. */
export class CompilationUnit implements SourceFile {
  readonly id = nextId++;
  readonly path: string;
  readonly hash: string;
  readonly language: Language;
  readonly parsed: ParsedFile;
  #facts: FileFacts | undefined;
  #symbols: Declaration[] | undefined;

  constructor(
    file: SourceFile,
    readonly isStub = false,
  ) {
    this.path = file.path;
    this.hash = file.hash;
    this.language = file.language;
    this.parsed = file.parsed;
  }

  get facts(): FileFacts {
    this.#facts ??= factsOf(this.parsed);
    return this.#facts;
  }

  get symbols(): readonly Declaration[] {
    this.#symbols ??= this.#declare();
    return this.#symbols;
  }

  scope(id: ScopeId): LexicalScope {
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
        bounds: fact.bounds,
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
