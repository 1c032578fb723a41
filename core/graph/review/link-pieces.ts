import { fullName } from '../../schemas/graph';

/* Says how the pieces of one change depend on each other, so that they can be put into commits that each work. */
import type { LineSpan } from '../../schemas/reading-plan';
import { type LinkedPiece, type Piece, wholeFile } from '../../schemas/rewrite';
import type { GraphSymbol } from '../graph';
import { isInFunction } from '../queries/cycles';
import { roleOf } from '../queries/roles';
import { isCallable } from '../queries/symbols';
import type { QueryContext } from '../query';
import { Side } from './side';

/** How far above a changed line outside a function its statement may begin. */
const statementLines = 10;

const has = ({ start, end }: LineSpan, line: number) => line >= start && line < end;
const spanOf = ({ startLine, endLine }: GraphSymbol): LineSpan => ({ start: startLine, end: endLine + 1 });
const overlap = (one: LineSpan, other: LineSpan) => one.start < other.end && other.start < one.end;
const wordsOf = (lines: readonly string[]) =>
  new Set(lines.flatMap((line) => line.match(/[\p{L}_$][\p{L}\p{N}_$]*/gu) ?? []));

function countOpenBrackets(lines: readonly string[]): number {
  const text = lines.join('');
  return (text.match(/[([{]/g)?.length ?? 0) - (text.match(/[)\]}]/g)?.length ?? 0);
}

/** A piece on one side of the change. */
class PieceSide {
  readonly lines: readonly string[];
  readonly words: Set<string>;
  /** The symbols that it overlaps, without those inside functions. An insertion overlaps what lies on both sides of it. */
  readonly symbols: GraphSymbol[];

  constructor(
    readonly index: number,
    readonly side: Side,
    readonly path: string,
    readonly span: LineSpan,
  ) {
    this.lines = side.sourceOf(path)?.lines.slice(span.start - 1, span.end - 1) ?? [];
    this.words = wordsOf(this.lines);
    this.symbols = side.graph
      .symbolsIn(path)
      .filter((symbol) => !isInFunction(symbol.parent) && overlap(span, spanOf(symbol)));
  }

  get declared(): GraphSymbol[] {
    return this.symbols.filter(({ line }) => has(this.span, line));
  }

  /** The functions that it lies in, or else the other symbols that have no members. */
  get owners(): GraphSymbol[] {
    return this.symbols.filter((symbol) => !this.symbols.some(({ parent }) => parent === symbol));
  }

  get imports() {
    return this.side.graph.importsIn(this.path).filter(({ line }) => has(this.span, line));
  }

  /** Whether it has an import, or lies above the file's first symbol, as the lines of a long import do. */
  get isImport(): boolean {
    const isAbove = ({ startLine }: GraphSymbol) => startLine < Math.max(this.span.end, this.span.start + 1);
    const { graph } = this.side;
    const symbols = graph.symbolsIn(this.path);
    return this.imports.length > 0 || (this.lines.length > 0 && symbols.length > 0 && !symbols.some(isAbove));
  }

  usesWithin(span: LineSpan) {
    return this.side.graph.usesIn(this.path).filter(({ line }) => has(span, line));
  }
}

/** All the pieces on one side. */
class PieceSides {
  readonly all: PieceSide[];
  readonly #byPath: Map<string, PieceSide[]>;

  constructor(side: Side, places: readonly [path: string, span: LineSpan][]) {
    this.all = places.map(([path, span], index) => new PieceSide(index, side, path, span));
    this.#byPath = Map.groupBy(this.all, ({ path }) => path);
  }

  inFile(path: string): PieceSide[] {
    return this.#byPath.get(path) ?? [];
  }

  declaring({ path, line }: GraphSymbol): PieceSide[] {
    return this.inFile(path).filter(({ span }) => has(span, line));
  }

  /** The pieces that declare what a piece uses, or that make a whole file which it imports. */
  usedBy(place: PieceSide): PieceSide[] {
    const files = place.imports.flatMap(({ targets }) => targets.flatMap((path) => this.inFile(path)));
    return [
      ...place.usesWithin(place.span).flatMap(({ to }) => this.declaring(to)),
      ...files.filter(({ span }) => span.end === wholeFile.end),
    ];
  }

  /** The other pieces of a file that have one of these words. */
  having(place: PieceSide, words: ReadonlySet<string>): PieceSide[] {
    return this.inFile(place.path).filter((one) => one !== place && !one.words.isDisjointFrom(words));
  }

  /** The words of a file's imports that no piece changes, which include the language's keywords. */
  unchangedImportWords({ side, path }: PieceSide): Set<string> {
    const isChanged = (line: number) => this.inFile(path).some(({ span }) => has(span, line));
    const lines = side.graph.importsIn(path).filter(({ line }) => !isChanged(line));
    return wordsOf(lines.map(({ line }) => side.sourceOf(path)?.lines[line - 1] ?? ''));
  }
}

class Linker {
  readonly needs: Set<number>[];
  readonly belongsWith: Set<number>[];
  readonly #words = new Map<unknown, Set<string>>();

  constructor(
    readonly old: PieceSides,
    readonly now: PieceSides,
  ) {
    this.needs = now.all.map(() => new Set());
    this.belongsWith = now.all.map(() => new Set());
  }

  #need(from: PieceSide, others: readonly PieceSide[]): void {
    for (const { index } of others) if (index !== from.index) this.needs[from.index]?.add(index);
  }

  #join(from: PieceSide, others: readonly PieceSide[]): void {
    for (const { index } of others) if (index !== from.index) this.belongsWith[from.index]?.add(index);
  }

  #wordsInFile({ side, path }: PieceSide): Set<string> {
    const source = side.sourceOf(path);
    const words = this.#words.get(source) ?? wordsOf(source?.lines ?? []);
    this.#words.set(source, words);
    return words;
  }

  /** An import goes with the code that needs it, or with what it passes on if there is none. */
  #linkImports(old: PieceSide, now: PieceSide): void {
    const isImport = old.isImport || now.isImport;
    if (!isImport && now.symbols.length + old.symbols.length > 0) return;
    // Any other line outside the symbols counts only for the words that it brings into the file, or takes out.
    const telling = (place: PieceSide, other: PieceSide) =>
      place.words.difference(
        isImport ? other.words.union(this.now.unchangedImportWords(now)) : this.#wordsInFile(other),
      );
    const [gained, lost] = [telling(now, old), telling(old, now)];
    const [users, formerUsers] = [this.now.having(now, gained), this.old.having(old, lost)];
    this.#join(
      now,
      this.old.having(old, gained).filter((other) => other.isImport),
    );
    for (const user of users) this.#need(user, [now]);
    this.#join(now, [...users, ...formerUsers]);
    if (now.symbols.length > 0 || old.symbols.length > 0) return;
    if (users.length === 0) this.#join(now, this.now.usedBy(now));
    if (formerUsers.length === 0) this.#join(old, this.old.usedBy(old));
  }

  /** A call has to change together with the signature of what it calls. */
  #linkSignatures(places: PieceSides, place: PieceSide, other: Side): void {
    const statement = { start: place.span.start - statementLines, end: place.span.end };
    const functions = place.owners.filter(isCallable).map(spanOf);
    for (const { to } of (functions.length > 0 ? functions : [statement]).flatMap((span) =>
      place.usesWithin(span),
    )) {
      const counterpart = isCallable(to) ? other.graph.symbol(to.id) : undefined;
      if (counterpart && counterpart.signatureHash !== to.signatureHash)
        this.#join(
          place,
          places.inFile(to.path).filter(({ symbols }) => symbols.includes(to)),
        );
    }
  }

  link(): void {
    const removers = Map.groupBy(
      this.old.all.flatMap((place) => place.declared.map((symbol) => ({ place, name: fullName(symbol) }))),
      ({ name }) => name,
    );
    let [open, opener]: [number, PieceSide | undefined] = [0, undefined];
    for (const [index, now] of this.now.all.entries()) {
      const old = this.old.all[index] ?? now;
      this.#need(now, this.now.usedBy(now));
      for (const remover of this.old.usedBy(old)) this.#need(remover, [old]);
      for (const [places, place] of [
        [this.old, old],
        [this.now, now],
      ] as const) {
        this.#join(
          place,
          places.inFile(place.path).filter(({ owners }) => owners.some((one) => place.owners.includes(one))),
        );
        const bases = place.declared.filter(isCallable).flatMap((symbol) => place.side.graph.supers(symbol));
        this.#join(
          place,
          bases.flatMap((base) => places.declaring(base)),
        );
      }
      // A declaration that moves must not be missing or doubled in between.
      this.#join(
        now,
        now.declared.flatMap((symbol) => removers.get(fullName(symbol)) ?? []).map(({ place }) => place),
      );
      this.#linkImports(old, now);
      this.#linkSignatures(this.now, now, old.side);
      this.#linkSignatures(this.old, old, now.side);
      if (opener?.path !== now.path) open = 0;
      if (opener && open !== 0) this.#join(now, [opener]);
      open += countOpenBrackets(now.lines) - countOpenBrackets(old.lines);
      opener = now;
    }
  }
}

/** Lists the lines that were broken for lack of a name which this piece declares or imports. */
function findMended(old: PieceSide, now: PieceSide) {
  const { graph } = old.side;
  const imported = now.symbols.length === 0 ? now.words : new Set();
  return [
    ...(imported.size > 0 ? graph.unresolvedIn(old.path).filter(({ name }) => imported.has(name)) : []),
    ...now.declared.flatMap((symbol) =>
      graph
        .unresolvedNamed(symbol.name)
        .filter(({ path }) => now.side.graph.usesOf(symbol).some((use) => use.path === path)),
    ),
  ]
    .filter(({ reason, builtIn }) => reason !== 'unknown' && !builtIn)
    .map(({ path, line }) => ({ path, line }));
}

/** Links the pieces of the change between two commits. They must be listed file by file, from the top down. */
export async function linkPieces(
  context: QueryContext,
  { from, to, pieces, findsMended }: { from: string; to: string; pieces: Piece[]; findsMended: boolean },
): Promise<LinkedPiece[]> {
  const after = await Side.open(context, { commit: to });
  const before = await Side.open(context, { commit: from });
  await before.load(pieces.map(({ oldPath }) => oldPath).filter((path) => before.graph.file(path)));
  await after.load(pieces.map(({ path }) => path).filter((path) => after.graph.file(path)));
  const linker = new Linker(
    new PieceSides(
      before,
      pieces.map(({ oldPath, old }) => [oldPath, old]),
    ),
    new PieceSides(
      after,
      pieces.map(({ path, now }) => [path, now]),
    ),
  );
  linker.link();
  return linker.now.all.map((now, index) => {
    const old = linker.old.all[index] ?? now;
    const [oldNames, newNames] = [old, now].map(({ declared }) =>
      declared.filter(({ parent }) => !parent || !declared.includes(parent)).map(fullName),
    );
    const around = old.owners.find(
      (symbol) =>
        isCallable(symbol) && symbol.startLine <= old.span.start && old.span.end <= symbol.endLine + 1,
    );
    const files = [before.graph.file(old.path), after.graph.file(now.path)];
    return {
      isRead: files.some(Boolean) && !files.some((file) => file?.skipped),
      isTest: roleOf(after.graph, now.path) === 'test',
      added: newNames?.filter((name) => !oldNames?.includes(name)) ?? [],
      removed: oldNames?.filter((name) => !newNames?.includes(name)) ?? [],
      changed: [...now.owners, ...old.owners].map(fullName),
      enclosing: around ? spanOf(around) : null,
      needs: [...(linker.needs[index] ?? [])],
      belongsWith: [...(linker.belongsWith[index] ?? [])],
      mends: findsMended ? findMended(old, now) : [],
    };
  });
}
