import { z } from 'zod';
import { comparisonSchema, objectIdSchema } from './git';
import { fullName, type OtherRole, type SymbolInfo } from './graph';
import type { Message } from './message';

const revSchema = objectIdSchema.optional();

/**
 * Identifies a symbol by file and name, so that it can be found after an edit. The line only distinguishes
 * symbols of the same name.
 */
export const symbolKeySchema = z.object({ path: z.string(), name: z.string(), line: z.int() });
export type SymbolKey = z.infer<typeof symbolKeySchema>;

export function symbolKeyOf({
  path,
  name,
  container,
  line,
}: Pick<SymbolInfo, 'path' | 'name' | 'container' | 'line'>): SymbolKey {
  return { path, name: fullName({ name, container }), line };
}

/** What the graph view is asked to draw. Without `rev`, it refers to the working tree. */
export const topicSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('folder'), path: z.string(), rev: revSchema }),
  z.object({ kind: z.literal('file'), path: z.string(), rev: revSchema }),
  z.object({ kind: z.literal('symbol'), symbol: symbolKeySchema, rev: revSchema }),
  z.object({ kind: z.literal('flow'), symbol: symbolKeySchema, rev: revSchema }),
  z.object({ kind: z.literal('blast'), comparison: comparisonSchema }),
  z.object({ kind: z.literal('cycle'), paths: z.array(z.string()), rev: revSchema }),
]);
export type Topic = z.infer<typeof topicSchema>;

export interface SourceLine {
  path: string;
  line: number;
  rev?: string;
}

export interface SceneNode {
  id: string;
  label: string;
  /** The type that a symbol belongs to. `label` starts with it. */
  container?: string;
  /** What opening the node shows. */
  topic: Extract<Topic, { kind: 'folder' | 'file' | 'symbol' }>;
  /** The number of files in a folder, or of symbols in a file. */
  size?: number;
  role?: 'focus' | 'changed' | 'outside' | OtherRole;
}

export function ownName({ label, container }: SceneNode): string {
  return container ? label.slice(container.length + 1) : label;
}

/** An arrow from a dependent to its dependency. */
export interface SceneEdge {
  from: string;
  to: string;
  weight: number;
  isPossible?: boolean;
}

export interface SceneRow {
  relation: 'definition' | 'caller' | 'reference' | 'callee' | 'changed' | 'dependent' | 'test' | 'import';
  label: string;
  source: SourceLine;
  topic: Topic;
  /** What the row's code is for, if it is not product code. */
  role?: OtherRole | undefined;
  depth?: number;
  isPossible?: boolean;
}

/**
 * What the graph view shows for a topic: a drawing small enough to read, and a list of rows that also has
 * what the drawing leaves out.
 */
export interface Scene {
  /** The most important node comes first. */
  nodes: SceneNode[];
  edges: SceneEdge[];
  rows: SceneRow[];
  leftOut: { nodes: number; edges: number };
  /** What neither the drawing nor the rows can show. */
  notes?: Message[];
}

/** A word at a position in a file, for going to its definition. The column counts from 1. */
export const wordPositionSchema = z.object({
  path: z.string(),
  line: z.int(),
  column: z.int(),
  word: z.string(),
  rev: z.string().optional(),
  staged: z.boolean().optional(),
});
export type WordPosition = z.infer<typeof wordPositionSchema>;

export interface Definition {
  symbols: SymbolKey[];
  /** Whether the word was resolved, rather than only matched by name. */
  isCertain: boolean;
}

export interface EntryPoint {
  /** A route such as `GET /orders`, or a symbol's name. */
  label: string;
  kind: 'route' | 'entry';
  role?: OtherRole;
  source: SourceLine;
  topic: Topic;
}
