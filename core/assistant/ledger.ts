import { anchorOf } from '../schemas/anchor';
import { type Citation, type LineRange, parseCitation } from '../schemas/citation';

export const citationFields = new Set(['citation', 'oldCitation']);

/** The lines of one file's exact bytes, from one place, that the tools have returned. */
export class Version {
  readonly reads: Citation[] = [];
  /** It was only ever the removed side of a diff. */
  isOldSide = true;
  #texts = new Map<number, string>();

  constructor(readonly source: Citation) {}

  add(read: Citation, texts: readonly string[]): void {
    this.reads.push(read);
    for (const [index, text] of texts.slice(0, read.endLine - read.startLine + 1).entries()) {
      // A search's snippet and a page of an overlong line hold only part of it.
      const line = read.startLine + index;
      if (text.length >= (this.#texts.get(line)?.length ?? 0)) this.#texts.set(line, text);
    }
  }

  /** Whether every line was returned, by one call or by several. */
  covers({ startLine, endLine }: LineRange): boolean {
    let firstUnread = startLine;
    for (const read of this.reads.toSorted((one, other) => one.startLine - other.startLine)) {
      if (read.startLine <= firstUnread) firstUnread = Math.max(firstUnread, read.endLine + 1);
    }
    return firstUnread > endLine;
  }

  /** The lines as the model was given them. The graph's tools cite a line without its text. */
  textOf({ startLine, endLine }: LineRange): string[] | null {
    const lines: string[] = [];
    for (let line = startLine; line <= endLine; line++) {
      const text = this.#texts.get(line);
      if (text === undefined) return null;
      lines.push(text);
    }
    return lines;
  }

  /** A whole citation of some lines, with an anchor of their own. */
  cite({ startLine, endLine }: LineRange): Citation {
    const same = this.reads.find((read) => read.startLine === startLine && read.endLine === endLine);
    const lines = same || this.source.rev ? null : this.textOf({ startLine, endLine });
    return same ?? { ...this.source, startLine, endLine, anchor: lines ? anchorOf(lines) : undefined };
  }
}

/** The text that stands beside a citation in a tool's result. */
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

/** Which lines of which bytes the tools have returned. */
export class Ledger {
  /** Zeros until something has been read. */
  repositoryId = '0'.repeat(16);
  #versions = new Map<string, Version[]>();
  #pathsByEnding = new Map<string, Set<string>>();

  /** Takes only a result's own citation fields: a file's text can hold anything. */
  record(result: unknown): void {
    if (typeof result !== 'object' || result === null) return;
    for (const [field, value] of Object.entries(result)) {
      const citation = citationFields.has(field) && typeof value === 'string' && parseCitation(value);
      if (citation) this.#add(citation, field, textsBeside({ ...result }, field));
      else if (field === 'path' && typeof value === 'string') this.#notePath(value);
      else this.record(value);
    }
  }

  /** In the order of their first reading. */
  versionsOf(path: string): readonly Version[] {
    return this.#versions.get(path) ?? [];
  }

  find(citation: Citation): Version | undefined {
    return this.versionsOf(citation.path).find(({ source }) => isSameSource(source, citation));
  }

  /** The files that a name may mean, of all that the tools have named, read or not. */
  pathsEndingIn(name: string): string[] {
    const paths = this.#pathsByEnding.get(name);
    return paths?.has(name) ? [name] : [...(paths ?? [])];
  }

  #add(citation: Citation, field: string, texts: readonly string[]): void {
    const known = this.find(citation);
    const version = known ?? new Version(citation);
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
