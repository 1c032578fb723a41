import { z } from 'zod';
import { objectIdSchema } from './git';
import { baseName } from './paths';
import type { Encoding } from './reading';

export const citationScheme = 'gitmanager-source:';

export interface LineRange {
  startLine: number;
  endLine: number;
}

/** Some lines of some exact bytes. With neither `rev` nor `stage`, they were read from the working tree. */
export interface Citation extends LineRange {
  repositoryId: string;
  path: string;
  sha256: string;
  rev?: string;
  /** The index stage: 0 for a staged file, and 1 to 3 for the sides of a conflict. */
  stage?: number;
  /** A short hash of the cited lines alone, by which they are found again after the file changes. */
  anchor?: string;
}

export const citationStateSchema = z.enum(['current', 'moved', 'changed', 'missing', 'foreign']);
export type CitationState = z.infer<typeof citationStateSchema>;

const parametersSchema = z.object({
  lines: z.string().regex(/^[1-9]\d{0,8}(?:-[1-9]\d{0,8})?$/),
  sha256: z.string().regex(/^[0-9a-f]{64}$/),
  rev: objectIdSchema.optional(),
  stage: z.enum(['0', '1', '2', '3']).transform(Number).optional(),
  anchor: z
    .string()
    .regex(/^[0-9a-f]{12}$/)
    .optional(),
});

/** Fit for the address of a Markdown link. */
export function encodePath(path: string): string {
  return encodeURIComponent(path.toWellFormed())
    .replace(/[!'()*]/g, (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`)
    .replaceAll('%2F', '/');
}

/** An empty `sha256` is left out: such an address names lines of which no bytes were read. */
export function citationUri(citation: Citation): string {
  const { repositoryId, path, startLine, endLine, sha256, rev, stage, anchor } = citation;
  const parameters = Object.entries({ lines: `${startLine}-${endLine}`, sha256, rev, stage, anchor })
    .filter(([, value]) => value !== undefined && value !== '')
    .map(([name, value]) => `${name}=${value}`);
  return `${citationScheme}//${repositoryId}/${encodePath(path)}?${parameters.join('&')}`;
}

export function linesLabel({ startLine, endLine }: LineRange): string {
  return startLine === endLine ? `${startLine}` : `${startLine}-${endLine}`;
}

export function citationLabel({ path, ...lines }: LineRange & { path: string }): string {
  return `${baseName(path)}:${linesLabel(lines)}`;
}

/** A file's name as the text of a Markdown link. */
export function escapeLabel(label: string): string {
  return label
    .replace(/[\\[\]`*<>&|~]|\b_+|_+\b/g, (signs) => signs.replace(/./g, '\\$&'))
    .replace(/[\r\n]/g, ' ');
}

/** The citation as a Markdown link. */
export function citationLink(citation: Citation): string {
  return `[${escapeLabel(citationLabel(citation))}](${citationUri(citation)})`;
}

/** Reads a citation's URI or its whole Markdown link. Gives `null` for anything else. */
export function parseCitation(text: string): Citation | null {
  const trimmed = text.trim();
  const isLink = trimmed.startsWith('[') && trimmed.endsWith(')');
  const uri = isLink ? trimmed.slice(trimmed.lastIndexOf('](') + 2, -1) : trimmed;
  const [, repositoryId, encodedPath, query] =
    /^gitmanager-source:\/\/([^/?]+)\/([^?]+)\?(.+)$/.exec(uri) ?? [];
  const parameters = parametersSchema.safeParse(Object.fromEntries(new URLSearchParams(query)));
  if (!repositoryId || !encodedPath || !parameters.success) return null;
  const { lines, ...source } = parameters.data;
  const [startLine = 1, endLine = startLine] = lines.split('-').map(Number);
  if (endLine < startLine) return null;
  try {
    return { repositoryId, path: decodeURIComponent(encodedPath), startLine, endLine, ...source };
  } catch {
    return null;
  }
}

/** A citation, held against the file as it is now. */
export interface CitationCheck {
  state: CitationState;
  path: string;
  /** Where the lines stand now if they moved, and otherwise where they were cited. */
  startLine: number;
  endLine: number;
  /** The file now. `null` when it is missing or foreign, or is no longer text of a size to show. */
  file: { text: string; sha256: string; encoding: Encoding } | null;
  /** For `changed`, where Git has the bytes that were read: the cited lines, and what has taken their place. */
  change?: { before: Excerpt; after: Excerpt };
}

/** Lines without their ends. With none, `startLine` is where they would stand. */
export interface Excerpt {
  startLine: number;
  lines: string[];
}

/** A citation on its forge's site, or why it has no address there. */
export type Permalink =
  | { state: 'pushed' | 'unpushed'; url: string }
  | { state: 'no_forge'; commit: string }
  | { state: 'uncommitted' };
