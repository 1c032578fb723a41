import { type Citation, parseCitation } from '../schemas/citation';

const citationFields = new Set(['citation', 'oldCitation']);

function sourceOf({ repositoryId, path, sha256, rev, stage }: Citation): string {
  return JSON.stringify([repositoryId, path, sha256, rev, stage]);
}

/** Which lines of which bytes the tools have returned. */
export class Ledger {
  #read = new Map<string, Citation[]>();

  /** Takes only a result's own citation fields: a file's text can hold anything. */
  record(result: unknown): void {
    if (typeof result !== 'object' || result === null) return;
    for (const [field, value] of Object.entries(result)) {
      const citation = citationFields.has(field) && typeof value === 'string' && parseCitation(value);
      if (citation) this.#read.set(sourceOf(citation), [...this.#readFrom(citation), citation]);
      else this.record(value);
    }
  }

  /** Whether every cited line was returned, by one call or by several. */
  covers(citation: Citation): boolean {
    let firstUnread = citation.startLine;
    for (const read of this.#readFrom(citation).toSorted((one, other) => one.startLine - other.startLine)) {
      if (read.startLine <= firstUnread) firstUnread = Math.max(firstUnread, read.endLine + 1);
    }
    return firstUnread > citation.endLine;
  }

  #readFrom(citation: Citation): Citation[] {
    return this.#read.get(sourceOf(citation)) ?? [];
  }
}
