import { z } from 'zod';
import { runQuery } from '../graph/client';
import { projectPath } from '../reader/paths';
import { foundSymbolSchema, impactSchema, siteSchema, unresolvedSchema } from '../schemas/graph';
import { messageSchema } from '../schemas/message';
import { nextSkipSchema } from '../schemas/reading';
import { lineArgument, pathArgument, skipArgument } from './arguments';
import { defineTool, type Tool, type ToolContext } from './tool';

const perPage = 50;

const nameArgument = z.string().trim().min(1).max(300);
const symbolArguments = {
  symbol: nameArgument.describe('name or Class.name'),
  path: pathArgument.default('').describe('Where it is defined, if the name is shared'),
  line: lineArgument,
  skip: skipArgument,
};

function callsSchema(site: z.ZodType) {
  return z.object({
    definitions: z.array(foundSymbolSchema),
    calls: z.array(site),
    references: z.array(site),
    totalCalls: z.number(),
    totalReferences: z.number(),
    unresolved: unresolvedSchema,
    note: messageSchema.optional(),
    nextSkip: nextSkipSchema,
  });
}

/** The options that put a query under the policy, and make it cite. */
export function forTool({ signal, onProgress }: ToolContext) {
  return { shared: true, signal, onProgress };
}

function asPage<Input extends { path: string }>(input: Input) {
  return { ...input, path: projectPath(input.path), limit: perPage };
}

const findSymbol = defineTool({
  name: 'find_symbol',
  description: 'Finds functions, methods, types and fields by all or part of a name, best match first.',
  effect: 'read',
  needs: 'content',
  input: z.strictObject({
    query: nameArgument,
    path: pathArgument.default('').describe('Only in this file or folder'),
    skip: skipArgument,
  }),
  output: z.object({
    symbols: z.array(foundSymbolSchema.extend({ signature: z.string() })),
    total: z.number(),
    nextSkip: nextSkipSchema,
  }),
  run: (input, context) => runQuery(context.repository, 'findSymbols', asPage(input), forTool(context)),
});

const getCallers = defineTool({
  name: 'get_callers',
  description:
    'The calls of a symbol, and its other uses as references. "certain" was resolved by scope or type, "possible" by name alone.',
  effect: 'read',
  needs: 'content',
  input: z.strictObject(symbolArguments),
  output: callsSchema(siteSchema),
  run: (input, context) => runQuery(context.repository, 'callers', asPage(input), forTool(context)),
});

const getCallees = defineTool({
  name: 'get_callees',
  description: 'What a symbol calls and refers to, outside packages apart.',
  effect: 'read',
  needs: 'content',
  input: z.strictObject(symbolArguments),
  output: callsSchema(siteSchema.extend({ definedAt: z.string() })),
  run: (input, context) => runQuery(context.repository, 'callees', asPage(input), forTool(context)),
});

const getCallPath = defineTool({
  name: 'get_call_path',
  description: 'Up to 5 shortest chains of calls from one symbol to another.',
  effect: 'read',
  needs: 'content',
  input: z.strictObject({
    from: nameArgument,
    to: nameArgument,
    fromPath: symbolArguments.path,
    toPath: pathArgument.default(''),
  }),
  output: z.object({
    paths: z
      .array(z.array(siteSchema.extend({ from: z.string() })))
      .describe('In each step, from calls symbol'),
    note: messageSchema.optional(),
  }),
  run({ from, to, fromPath, toPath }, context) {
    const ends = {
      from: { symbol: from, path: projectPath(fromPath) },
      to: { symbol: to, path: projectPath(toPath) },
    };
    return runQuery(context.repository, 'callPaths', ends, forTool(context));
  },
});

const getImpact = defineTool({
  name: 'get_impact',
  description: 'The symbols, files, tests and routes that depend on a symbol, nearest first.',
  effect: 'read',
  needs: 'content',
  input: z.strictObject({ ...symbolArguments, depth: z.int().min(1).max(20).default(3) }),
  output: impactSchema,
  run: (input, context) => runQuery(context.repository, 'impact', asPage(input), forTool(context)),
});

export const symbolTools: Tool[] = [findSymbol, getCallers, getCallees, getCallPath, getImpact];
