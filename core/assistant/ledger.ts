import { citationAnchorOf } from '../schemas/anchor';
import { type Citation, type LineRange, parseCitation } from '../schemas/citation';

const citationFields = new Set(['citation', 'oldCitation']);
const digitsInName = 8;

/** Returns the citations in a tool's result. */
export function citationsIn(result: unknown): Citation[] {
  if (typeof result !== 'object' || result === null) return [];
  return Object.entries(result).flatMap(([field, value]) =>
    citationFields.has(field) && typeof value === 'string'
      ? (parseCitation(value) ?? [])
      : citationsIn(value),
  );
}

/**
 * One version of a file, identified by its hash and its commit or index stage, with the lines of it that
 * tools have returned.
 */
export class FileVersion {
  readonly reads: Citation[] = [];
  /** This version has only appeared as the old side of a diff. */
  isOldSide = true;
  #texts = new Map<number, string>();

  constructor(readonly source: Citation) {}

  add(read: Citation, texts: readonly string[]): void {
    this.reads.push(read);
    for (const [index, text] of texts.slice(0, read.endLine - read.startLine + 1).entries()) {
      // A search snippet or a page of a very long line has only part of the line, so the longest text is
      // kept.
      const line = read.startLine + index;
      if (text.length >= (this.#texts.get(line)?.length ?? 0)) this.#texts.set(line, text);
    }
  }

  /** Checks whether every line in the range was returned, by one call or by several. */
  covers({ startLine, endLine }: LineRange): boolean {
    let firstUnread = startLine;
    for (const read of this.reads.toSorted((one, other) => one.startLine - other.startLine)) {
      if (read.startLine <= firstUnread) firstUnread = Math.max(firstUnread, read.endLine + 1);
    }
    return firstUnread > endLine;
  }

  /**
   * Returns the lines as the model received them, or `null` if any is missing. The graph's tools cite lines
   * without returning their text.
   */
  textOf({ startLine, endLine }: LineRange): string[] | null {
    const lines: string[] = [];
    for (let line = startLine; line <= endLine; line++) {
      const text = this.#texts.get(line);
      if (text === undefined) return null;
      lines.push(text);
    }
    return lines;
  }

  /** Returns a complete citation of some lines, with its own anchor. */
  cite({ startLine, endLine }: LineRange): Citation {
    const same = this.reads.find((read) => read.startLine === startLine && read.endLine === endLine);
    const lines = same || this.source.rev ? null : this.textOf({ startLine, endLine });
    return (
      same ?? { ...this.source, startLine, endLine, anchor: lines ? citationAnchorOf(lines) : undefined }
    );
  }
}

/** Returns the lines of text that accompany a citation in a tool's result. */
function textsBeside(result: Record<string, unknown>, field: string): string[] {
  const text = result.text ?? result.excerpt ?? result.snippet;
  if (typeof text !== 'string') return [];
  const rows = text.split(/\r?\n/);
  if (!('oldCitation' in result)) return rows;
  const sign = field === 'citation' ? '+' : '-';
  return rows.filter((row) => row.startsWith(' ') || row.startsWith(sign)).map((row) => row.slice(1));
}

function isSameSource(one: Citation, other: Citation): boolean {
  return (['repositoryId', 'sha256', 'rev', 'stage'] as const).every((part) => one[part] === other[part]);
}

/**
 * Records which lines of which file versions the tools have returned in a conversation. A citation is
 * verified only if the ledger covers its lines.
 */
export class Ledger {
  /** This is all zeros until something has been read. */
  repositoryId = '0'.repeat(16);
  #versions = new Map<string, FileVersion[]>();
  #pathsByEnding = new Map<string, Set<string>>();

  /**
   * Records the citations in a tool's result. Only citation fields count, because a file's text could contain
   * a forged link.
   */
  record(result: unknown): void {
    if (typeof result !== 'object' || result === null) return;
    for (const [field, value] of Object.entries(result)) {
      const citation = citationFields.has(field) && typeof value === 'string' && parseCitation(value);
      if (citation) this.#add(citation, field, textsBeside({ ...result }, field));
      else if (field === 'path' && typeof value === 'string') this.#notePath(value);
      else this.record(value);
    }
  }

  /** Returns a file's versions in the order in which they were first read. */
  versionsOf(path: string): readonly FileVersion[] {
    return this.#versions.get(path) ?? [];
  }

  find(citation: Citation): FileVersion | undefined {
    return this.versionsOf(citation.path).find(({ source }) => isSameSource(source, citation));
  }

  /**
   * Returns the name by which a model cites a version: the path, and after an `@` its commit, or `index`. A file
   * that changed on disk during the conversation gets the start of its new hash there.
   */
  nameOf({ path, rev, stage, sha256 }: Citation): string {
    if (rev) return `${path}@${rev.slice(0, digitsInName)}`;
    if (stage !== undefined) return `${path}@index${stage || ''}`;
    const first = this.versionsOf(path).find(({ source }) => !source.rev && source.stage === undefined);
    return first && first.source.sha256 !== sha256 ? `${path}@${sha256.slice(0, digitsInName)}` : path;
  }

  /**
   * Returns the paths that end with this name, among all the paths that tools have returned, whether read or
   * not.
   */
  pathsEndingIn(name: string): string[] {
    const paths = this.#pathsByEnding.get(name);
    return paths?.has(name) ? [name] : [...(paths ?? [])];
  }

  #add(citation: Citation, field: string, texts: readonly string[]): void {
    const known = this.find(citation);
    const version = known ?? new FileVersion(citation);
    if (!known) this.#versions.set(citation.path, [...this.versionsOf(citation.path), version]);
    version.add(citation, texts);
    version.isOldSide &&= field === 'oldCitation';
    this.repositoryId = citation.repositoryId;
    this.#notePath(citation.path);
  }

  #notePath(path: string): void {
    const segments = path.split('/');
    for (const index of segments.keys()) {
      const ending = segments.slice(index).join('/');
      this.#pathsByEnding.set(ending, (this.#pathsByEnding.get(ending) ?? new Set<string>()).add(path));
    }
  }
}
