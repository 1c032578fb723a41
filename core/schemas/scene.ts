import { z } from 'zod';
import { comparisonSchema, objectIdSchema } from './git';
import { type FoundSymbol, fullName } from './graph';

const revSchema = objectIdSchema.optional();

/** Found again by file and name, so that it outlives an edit. The line only tells namesakes apart. */
const symbolKeySchema = z.object({ path: z.string(), name: z.string(), line: z.int() });
export type SymbolKey = z.infer<typeof symbolKeySchema>;

export function keyOf({
  path,
  name,
  container,
  line,
}: Pick<FoundSymbol, 'path' | 'name' | 'container' | 'line'>): SymbolKey {
  return { path, name: fullName({ name, container }), line };
}

/** What the graph view can draw. Without `rev`, it is the working tree's. */
export const topicSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('folder'), path: z.string() }),
  z.object({ kind: z.literal('file'), path: z.string() }),
  z.object({ kind: z.literal('symbol'), symbol: symbolKeySchema, rev: revSchema }),
  z.object({ kind: z.literal('flow'), symbol: symbolKeySchema, rev: revSchema }),
  z.object({ kind: z.literal('blast'), comparison: comparisonSchema }),
  z.object({ kind: z.literal('cycle'), paths: z.array(z.string()) }),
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
  /** The type that a symbol belongs to, with which `label` starts. */
  container?: string;
  /** Where it leads. */
  topic: Extract<Topic, { kind: 'folder' | 'file' | 'symbol' }>;
  /** How many files a folder holds, or how many symbols a file does. */
  size?: number;
  role?: 'focus' | 'changed' | 'test' | 'outside';
}

export function ownName({ label, container }: SceneNode): string {
  return container ? label.slice(container.length + 1) : label;
}

/** From what depends to what it depends on. */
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
  depth?: number;
  isPossible?: boolean;
}

/** A drawing small enough to read, and a list of lines that also holds what the drawing leaves out. */
export interface Scene {
  /** The most important first. */
  nodes: SceneNode[];
  edges: SceneEdge[];
  rows: SceneRow[];
  leftOut: { nodes: number; edges: number };
}

/** A word in a file. The column counts from 1. */
export const spotSchema = z.object({
  path: z.string(),
  line: z.int(),
  column: z.int(),
  word: z.string(),
  rev: z.string().optional(),
  staged: z.boolean().optional(),
});
export type Spot = z.infer<typeof spotSchema>;

export interface Definition {
  symbols: SymbolKey[];
  /** The word was resolved, and not only matched by name. */
  isCertain: boolean;
}

export interface EntryPoint {
  /** Such as `GET /orders`, or the symbol's name. */
  label: string;
  kind: 'route' | 'entry';
  source: SourceLine;
  topic: Topic;
}
