import { z } from 'zod';
import { changeKindSchema } from './git';
import { messageSchema } from './message';
import { nextSkipSchema, withheldFileSchema } from './reading';

/** A line of a file. A tool adds the `citation`; the person's own views get none. */
const placeSchema = z.object({ path: z.string(), line: z.number(), citation: z.string().optional() });
export type Place = z.infer<typeof placeSchema>;

const confidenceSchema = z.enum(['certain', 'possible']);

/** `line` is that of the name. */
export const foundSymbolSchema = placeSchema.extend({
  name: z.string(),
  container: z.string().optional(),
  kind: z.string(),
});
export type FoundSymbol = z.infer<typeof foundSymbolSchema>;

/** A call or another use, at its own line. `symbol` is the other end: the caller, or the one called. */
export const siteSchema = placeSchema.extend({
  symbol: z.string(),
  container: z.string().optional(),
  confidence: confidenceSchema,
  kind: z.string().optional().describe('Unless it is a call'),
});
export type Site = z.infer<typeof siteSchema>;

export const unresolvedSchema = z.object({
  count: z.number(),
  uses: z.array(placeSchema.extend({ name: z.string() })).describe('The first 10'),
  skippedFiles: z.number(),
  withheldFiles: z.number(),
});
export type Unresolved = z.infer<typeof unresolvedSchema>;

/** A test file, at the line by which it comes to reach a symbol. */
export const reachingTestSchema = placeSchema.extend({
  name: z.string().optional(),
  distance: z.number().describe('1 for a direct use'),
  confidence: confidenceSchema,
});
export type ReachingTest = z.infer<typeof reachingTestSchema>;

export const routeSchema = placeSchema.extend({
  method: z.string(),
  route: z.string(),
  framework: z.string(),
  handler: foundSymbolSchema.nullable(),
});
export type Route = z.infer<typeof routeSchema>;

export const impactSchema = z.object({
  symbols: z.array(foundSymbolSchema.extend({ depth: z.number(), confidence: confidenceSchema })),
  files: z.array(z.string()),
  tests: z.array(reachingTestSchema),
  routes: z.array(routeSchema),
  totals: z.record(z.string(), z.number()),
  nextSkip: nextSkipSchema,
});
export type Impact = z.infer<typeof impactSchema>;

/** A removed symbol's `path` and lines are those of the old side. */
export const changedSymbolSchema = foundSymbolSchema.extend({
  change: z.enum(['signature', 'removed', 'renamed', 'moved', 'body', 'added']),
  startLine: z.number(),
  endLine: z.number(),
  isTest: z.literal(true).optional(),
  signature: z.string().optional(),
  before: placeSchema.extend({ name: z.string(), signature: z.string().optional() }).optional(),
  callers: z.array(siteSchema.extend({ updated: z.boolean().describe('The change touches this call') })),
  callerCount: z.number(),
  tests: z.array(reachingTestSchema),
  testCount: z.number(),
});
export type ChangedSymbol = z.infer<typeof changedSymbolSchema>;

/** It stands at the symbol's declaration, which is on the old side for `removed_in_use`. */
export const riskSchema = placeSchema.extend({
  kind: z.enum(['removed_in_use', 'caller_left_behind', 'import_cycle', 'untested']),
  severity: z.enum(['high', 'medium', 'low']),
  symbol: z.string(),
  message: messageSchema,
  sites: z.array(siteSchema),
  siteCount: z.number(),
});
export type Risk = z.infer<typeof riskSchema>;

export const uncoveredFileSchema = z.object({
  path: z.string(),
  status: changeKindSchema,
  reason: z.enum(['not_code', 'skipped', 'outside_symbols']),
});
export type UncoveredFile = z.infer<typeof uncoveredFileSchema>;

/** Symbols and risks come most important first. */
export interface Review {
  symbols: ChangedSymbol[];
  risks: Risk[];
  /** Files with changes of which `symbols` says nothing. */
  uncovered: UncoveredFile[];
}

export const reviewResultSchema = z.object({
  symbols: z.array(changedSymbolSchema),
  risks: z.array(riskSchema),
  uncovered: z.array(uncoveredFileSchema).describe('Changes that symbols leaves out; get_diff has them'),
  withheld: z.array(withheldFileSchema),
  totalSymbols: z.number(),
  totalRisks: z.number(),
  nextSkip: nextSkipSchema,
});
export type ReviewResult = z.infer<typeof reviewResultSchema>;

/** A symbol as a person names it: `Session.token`. */
export function fullName({ name, container }: Pick<FoundSymbol, 'name' | 'container'>): string {
  return container ? `${container}.${name}` : name;
}

export const hotspotSchema = foundSymbolSchema.extend({
  score: z.number().describe('0 to 100'),
  dependents: z.number().describe('Symbols that use it directly'),
  dependentFiles: z.number(),
  changes: z.number().describe('Recent commits that changed its lines'),
  coverage: z.number().nullable().describe('The share of its lines that ran; null with no report'),
  testDistance: z.number().nullable().describe('Steps from the nearest test; null if none reaches it'),
});
export type Hotspot = z.infer<typeof hotspotSchema>;

export const importCycleSchema = z.object({
  fileCount: z.number().describe('Files that all import each other, directly or not'),
  imports: z.array(placeSchema).describe('The shortest loop: each imports the next'),
});
export type ImportCycle = z.infer<typeof importCycleSchema>;

export interface Radar {
  hotspots: Hotspot[];
  cycles: ImportCycle[];
  /** The paths of the coverage reports that were used. */
  reports: string[];
}

/** Rows are lists, so that no query can name a field `citation`. */
export const cypherResultSchema = z.object({
  columns: z.array(z.string()),
  rows: z.array(z.array(z.unknown())),
  truncated: z.boolean(),
});
export type CypherResult = z.infer<typeof cypherResultSchema>;

export const cypherSchema = [
  'Symbol(name, container, kind, path, line, endLine, signature, exported, test)',
  'File(path, language, test)',
  'Module(path)',
  'Route(method, route, framework, path, line)',
  '(Symbol|File)-[CALLS|REFERENCES {line, confidence}]->(Symbol)',
  '(Symbol)-[EXTENDS|IMPLEMENTS|OVERRIDES]->(Symbol)',
  '(File)-[IMPORTS {line}]->(File)',
  '(File)-[DEFINES]->(Symbol)',
  '(Module)-[CONTAINS]->(File)',
  '(Module)-[DEPENDS_ON {imports}]->(Module)',
  '(Route)-[HANDLED_BY]->(Symbol)',
] as const;
