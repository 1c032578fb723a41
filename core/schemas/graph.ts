import { z } from 'zod';
import { changeKindSchema } from './git';
import { type Message, messageSchema } from './message';
import { nextSkipSchema, withheldFileSchema } from './reading';

/** A line of a file. Only results for tools have a `citation`. */
export const locationSchema = z.object({
  path: z.string(),
  line: z.number(),
  citation: z.string().optional(),
});
export type CodeLocation = z.infer<typeof locationSchema>;

const confidenceSchema = z.enum(['certain', 'possible']);

const otherRoleSchema = z.enum(['test', 'example', 'benchmark', 'generated']);
/** What code is for, if it is not product code. */
export type OtherRole = z.infer<typeof otherRoleSchema>;
export const roleSchema = otherRoleSchema.optional().describe('Absent for product code');
const verdictSchema = z.enum(['yes', 'no', 'unknown']);

/** A symbol in a query's result. `line` is the line of its name. */
export const symbolInfoSchema = locationSchema.extend({
  name: z.string(),
  container: z.string().optional(),
  kind: z.string(),
  role: roleSchema,
});
export type SymbolInfo = z.infer<typeof symbolInfoSchema>;

/**
 * A call or other use in a query's result, at its own line. `symbol` names the caller or the callee,
 * depending on the query.
 */
export const callSiteSchema = locationSchema.extend({
  symbol: z.string(),
  container: z.string().optional(),
  confidence: confidenceSchema,
  kind: z.string().optional().describe('Absent for a call'),
  role: roleSchema,
});
export type CallSite = z.infer<typeof callSiteSchema>;

/**
 * A file that has a symbol's name, or may have it, and that the graph did not read whole. `unsupported` is any
 * kind of file that the graph cannot parse, such as a template. `withheld` and `search_failed` have no path.
 */
export const unreadFileSchema = z.object({
  path: z.string(),
  reason: z.enum([
    'unsupported',
    'prose',
    'syntax_errors',
    'unparsable',
    'minified',
    'too_large',
    'unreadable',
    'not_searched',
    'withheld',
    'search_failed',
  ]),
});
export type UnreadFile = z.infer<typeof unreadFileSchema>;

export const unreadListSchema = z.object({
  unreadFiles: z
    .array(unreadFileSchema)
    .describe('The first 10 files that may have more, and were not read whole'),
  unreadCount: z.number(),
});

export const unresolvedSchema = z.object({
  count: z.number(),
  uses: z.array(locationSchema.extend({ name: z.string() })).describe('The first 10'),
  skippedFiles: z.number(),
  withheldFiles: z.number(),
  ...unreadListSchema.shape,
});
export type Unresolved = z.infer<typeof unresolvedSchema>;

/** A test that reaches a symbol, located at the use through which it does. */
const reachingTestSchema = locationSchema.extend({
  name: z.string().optional(),
  distance: z.number().describe('1 for a direct use'),
  confidence: confidenceSchema,
});
export type ReachingTest = z.infer<typeof reachingTestSchema>;

export const routeSchema = locationSchema.extend({
  method: z.string(),
  route: z.string(),
  framework: z.string(),
  handler: symbolInfoSchema.nullable(),
  role: roleSchema,
});
export type Route = z.infer<typeof routeSchema>;

export const impactSchema = z.object({
  symbols: z.array(symbolInfoSchema.extend({ depth: z.number(), confidence: confidenceSchema })),
  files: z.array(z.string()),
  tests: z.array(reachingTestSchema),
  routes: z.array(routeSchema),
  totals: z.record(z.string(), z.number()),
  tested: verdictSchema.describe('Whether a test reaches it, at any depth'),
  why: messageSchema.optional().describe('Why that is unknown'),
  moreTests: z.literal(true).optional().describe('The search for tests stopped early'),
  goesDeeper: z.literal(true).optional().describe('More depends on it beyond depth'),
  unresolved: unresolvedSchema,
  nextSkip: nextSkipSchema,
});
export type Impact = z.infer<typeof impactSchema>;

const lineRanges = z.array(z.tuple([z.number(), z.number()]));

/**
 * A symbol that a change added, removed or altered. For a removed symbol, `path` and the lines refer to the
 * old side.
 */
const changedSymbolSchema = symbolInfoSchema.extend({
  change: z.enum(['signature', 'removed', 'renamed', 'moved', 'body', 'added', 'formatting']),
  edited: z.boolean().optional().describe('For one that is moved or renamed: whether its code changed too'),
  editedLines: lineRanges.optional().describe('The real edits, on the new side'),
  removedLines: lineRanges.optional().describe('The real edits, on the old side'),
  followers: z.number().optional().describe('Symbols whose only change is to use its new name'),
  startLine: z.number(),
  endLine: z.number(),
  isTest: z.literal(true).optional(),
  signature: z.string().optional(),
  role: z.enum(['test', 'example', 'benchmark', 'generated']).optional().describe('Absent for product code'),
  before: locationSchema
    .extend({ name: z.string(), container: z.string().optional(), signature: z.string().optional() })
    .optional(),
  callers: z.array(callSiteSchema.extend({ updated: z.boolean().describe('The change touches this call') })),
  callerCount: z.number().describe('Uses in product code'),
  otherCallerCount: z.number().optional().describe('Uses in tests, examples, benchmarks and generated code'),
  unresolvedCount: z.number().optional().describe('Uses of its name on a value of unknown type'),
  unreadFiles: z.number().optional().describe('Files that have its name and were not read'),
  tested: z.enum(['yes', 'no', 'unknown']),
  whyUnknown: messageSchema.optional(),
  mayHaveMoreTests: z.literal(true).optional(),
  tests: z.array(reachingTestSchema),
  testCount: z.number(),
  testFileCount: z.number(),
});
export type ChangedSymbol = z.infer<typeof changedSymbolSchema>;

/**
 * Something that a change may have broken. It is located at the symbol's declaration, which is on the old
 * side for `removed_in_use`.
 */
const riskSchema = locationSchema.extend({
  kind: z.enum([
    'removed_in_use',
    'caller_left_behind',
    'undefined_name',
    'wrong_arguments',
    'missing_member',
    'duplicate_name',
    'syntax_error',
    'import_cycle',
    'untested',
  ]),
  severity: z.enum(['high', 'medium', 'low']),
  symbol: z.string(),
  message: messageSchema,
  sites: z.array(callSiteSchema),
  siteCount: z.number(),
});
export type Risk = z.infer<typeof riskSchema>;

const uncoveredFileSchema = z.object({
  path: z.string(),
  status: changeKindSchema,
  reason: z.enum(['not_code', 'skipped', 'outside_symbols']),
});
export type UncoveredFile = z.infer<typeof uncoveredFileSchema>;

/** Files in which a review may have missed a use or a fault. `limit` means that there were too many to check. */
export const notCheckedSchema = z.object({
  reason: z.enum([...unreadFileSchema.shape.reason.options, 'installed', 'limit']),
  paths: z.array(z.string()).describe('The first 50'),
  pathCount: z.number(),
});
export type NotChecked = z.infer<typeof notCheckedSchema>;

/** The most breaks that are listed for one plan. */
export const mostBreaks = 50;

/** Code that is sound on each side of a merge or a pick, and broken in the result. */
export const breakSchema = locationSchema.extend({
  message: messageSchema,
  certain: z.boolean().describe('False if only a compiler can tell'),
  rev: z.string().describe('The rehearsed commit that has this line'),
  commit: z.string().optional().describe('The replayed commit at which it first breaks'),
});
export type Break = z.infer<typeof breakSchema>;

/** What the graph says about a comparison. Symbols and risks are ordered with the most important first. */
export interface ChangeReview {
  symbols: ChangedSymbol[];
  risks: Risk[];
  /** The files with changes that `symbols` does not describe. */
  uncovered: UncoveredFile[];
  /** The number of such files that are not listed. */
  moreUncovered?: number;
  notChecked: NotChecked[];
}

export const reviewResultSchema = z.object({
  symbols: z.array(changedSymbolSchema),
  risks: z.array(riskSchema),
  uncovered: z.array(uncoveredFileSchema).describe('Changed files that symbols does not cover; use get_diff'),
  moreUncovered: z
    .number()
    .optional()
    .describe('How many more are uncovered or withheld, past the first 200'),
  notChecked: z.array(notCheckedSchema),
  withheld: z.array(withheldFileSchema),
  totalSymbols: z.number(),
  totalRisks: z.number(),
  nextSkip: nextSkipSchema,
});
export type ReviewResult = z.infer<typeof reviewResultSchema>;

/** Returns a symbol's qualified name, such as `Session.token`. */
export function fullName({ name, container }: Pick<SymbolInfo, 'name' | 'container'>): string {
  return container ? `${container}.${name}` : name;
}

export const hotspotSchema = symbolInfoSchema.extend({
  score: z.number().describe('0 to 100'),
  dependents: z.number().describe('Product symbols that use it directly'),
  dependentFiles: z.number(),
  changes: z.number().describe('Commits of the period that changed its lines'),
  lines: z.number(),
  coverage: z.number().nullable().describe('The share of its lines that ran; null with no report'),
  testDistance: z.number().nullable().describe('Steps from the nearest test; null if none was found'),
  mayHaveNearerTest: z.literal(true).optional().describe('testDistance is only an upper bound'),
  tested: verdictSchema,
  why: messageSchema.optional().describe('Why that is unknown'),
});
export type Hotspot = z.infer<typeof hotspotSchema>;

export const importCycleSchema = z.object({
  fileCount: z.number().describe('Files that all import each other, directly or not'),
  imports: z.array(locationSchema).describe('The shortest loop: each imports the next'),
});
export type ImportCycle = z.infer<typeof importCycleSchema>;

/** The commits that were counted. It ends at the last commit, so that an old checkout is ranked as well as a new one. */
export const periodSchema = z
  .object({ from: z.string(), to: z.string(), commits: z.number() })
  .nullable()
  .describe('The days of the first and last commit that were counted; null with no history');
export type Period = z.infer<typeof periodSchema>;

/** The functions that are riskiest to change, and the import cycles. */
export interface Radar {
  hotspots: Hotspot[];
  cycles: ImportCycle[];
  period: Period;
  /** The paths of the coverage reports that were used. */
  reports: string[];
  /** What the ranking could not take into account. */
  notes: Message[];
}

/** The result of a Cypher query. Rows are arrays, so that a query cannot forge a field named `citation`. */
export const cypherResultSchema = z.object({
  columns: z.array(z.string()),
  rows: z.array(z.array(z.unknown())),
  truncated: z.boolean(),
  ...unreadListSchema.partial().shape,
});
export type CypherResult = z.infer<typeof cypherResultSchema>;

export const cypherSchema = [
  'Symbol(name, container, kind, path, line, endLine, signature, exported, test, role)',
  'File(path, language, test, role)',
  'Module(path)',
  'Route(method, route, framework, path, line, role)',
  '(Symbol|File)-[CALLS|REFERENCES {line, confidence}]->(Symbol)',
  '(Symbol)-[EXTENDS|IMPLEMENTS|OVERRIDES]->(Symbol)',
  '(File)-[IMPORTS {line}]->(File)',
  '(File)-[DEFINES]->(Symbol)',
  '(Module)-[CONTAINS]->(File)',
  '(Module)-[DEPENDS_ON {imports}]->(Module)',
  '(Route)-[HANDLED_BY]->(Symbol)',
] as const;

export type SymbolKind =
  | 'function'
  | 'method'
  | 'constructor'
  | 'class'
  | 'interface'
  | 'enum'
  | 'type'
  | 'module'
  | 'field'
  | 'variable';
