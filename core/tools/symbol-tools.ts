import { z } from 'zod';
import { resolveCommit } from '../git/commands/rev-parse';
import { runQuery } from '../graph/client';
import { projectPath } from '../reader/paths';
import {
  callSiteSchema,
  impactSchema,
  symbolInfoSchema,
  unreadListSchema,
  unresolvedSchema,
} from '../schemas/graph';
import { messageSchema } from '../schemas/message';
import { guessedSchema, nextSkipSchema } from '../schemas/reading';
import { endLists, lineArgument, pathArgument, revArgument, skipArgument } from './arguments';
import { defineTool, type ToolContext } from './tool';

const perPage = 50;

const nameArgument = z.string().trim().min(1).max(300);
const symbolArguments = {
  symbol: nameArgument.describe('name or Class.name'),
  path: pathArgument.default('').describe('Where it is defined'),
  line: lineArgument,
  skip: skipArgument,
  rev: revArgument,
};

function callsSchema<Site extends z.ZodType>(site: Site) {
  return z.object({
    definitions: z.array(symbolInfoSchema),
    calls: z.array(site),
    references: z.array(site),
    totalCalls: z.number(),
    totalReferences: z.number(),
    unresolved: unresolvedSchema,
    note: messageSchema.optional(),
    nextSkip: nextSkipSchema,
  });
}

/** Returns the options that make a graph query obey the sharing policy and add citations. */
export function toolQueryOptions({ signal, onProgress }: ToolContext) {
  return { shared: true, signal, onProgress };
}

async function commitOf(rev: string | undefined, { repository, signal }: ToolContext) {
  return rev === undefined ? undefined : resolveCommit(repository, rev, signal);
}

async function asPage<Input extends { path: string; rev?: string | undefined }>(
  input: Input,
  context: ToolContext,
) {
  return {
    ...input,
    path: projectPath(input.path),
    limit: perPage,
    commit: await commitOf(input.rev, context),
  };
}

const findSymbol = defineTool({
  name: 'find_symbol',
  description: 'Finds functions, types and fields by part of a name, best first.',
  effect: 'read',
  needs: 'content',
  endPage: endLists('symbols'),
  input: z.strictObject({
    query: nameArgument,
    path: pathArgument.default('').describe('A file or folder'),
    skip: skipArgument,
    rev: revArgument,
  }),
  output: z.object({
    symbols: z.array(symbolInfoSchema.extend({ signature: z.string(), encodingUnsure: guessedSchema })),
    total: z.number(),
    ...unreadListSchema.partial().shape,
    note: messageSchema.optional(),
    nextSkip: nextSkipSchema,
  }),
  run: async (input, context) =>
    runQuery(context.repository, 'findSymbols', await asPage(input, context), toolQueryOptions(context)),
});

const getCallers = defineTool({
  name: 'get_callers',
  description:
    'Lists calls of and references to a symbol, product code first. "certain": resolved by scope or type; "possible": only the name matches.',
  effect: 'read',
  needs: 'content',
  endPage: endLists('calls', 'references'),
  input: z.strictObject(symbolArguments),
  output: callsSchema(callSiteSchema).extend({
    counts: z
      .object({
        productCallers: z.number(),
        tests: z.number(),
        testFiles: z.number(),
        otherCallers: z.number(),
      })
      .describe('The functions and tests that call it or refer to it directly'),
  }),
  run: async (input, context) =>
    runQuery(context.repository, 'callers', await asPage(input, context), toolQueryOptions(context)),
});

const getCallees = defineTool({
  name: 'get_callees',
  description: 'Lists what a symbol calls and refers to in the repository.',
  effect: 'read',
  needs: 'content',
  endPage: endLists('calls', 'references'),
  input: z.strictObject(symbolArguments),
  output: callsSchema(callSiteSchema.extend({ definedAt: z.string() })),
  run: async (input, context) =>
    runQuery(context.repository, 'callees', await asPage(input, context), toolQueryOptions(context)),
});

const getCallPath = defineTool({
  name: 'get_call_path',
  description: 'Finds up to 5 shortest call chains between two symbols.',
  effect: 'read',
  needs: 'content',
  input: z.strictObject({
    from: nameArgument,
    to: nameArgument,
    fromPath: symbolArguments.path,
    toPath: pathArgument.default(''),
    rev: revArgument,
  }),
  output: z.object({
    paths: z
      .array(z.array(callSiteSchema.extend({ from: z.string() })))
      .describe('In each step, from calls symbol'),
    unresolved: unresolvedSchema.optional().describe('With no path: what else may use to'),
    note: messageSchema.optional(),
  }),
  async run({ from, to, fromPath, toPath, rev }, context) {
    const ends = {
      from: { symbol: from, path: projectPath(fromPath) },
      to: { symbol: to, path: projectPath(toPath) },
      commit: await commitOf(rev, context),
    };
    return runQuery(context.repository, 'callPaths', ends, toolQueryOptions(context));
  },
});

const getImpact = defineTool({
  name: 'get_impact',
  description: 'Lists the symbols, files, tests and routes that depend on a symbol, product code first.',
  effect: 'read',
  needs: 'content',
  endPage: endLists('symbols', 'files', 'tests', 'routes'),
  input: z.strictObject({ ...symbolArguments, depth: z.int().min(1).max(20).default(3) }),
  output: impactSchema,
  run: async (input, context) =>
    runQuery(context.repository, 'impact', await asPage(input, context), toolQueryOptions(context)),
});

export const symbolTools = [findSymbol, getCallers, getCallees, getCallPath, getImpact];
