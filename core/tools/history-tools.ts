import { z } from 'zod';
import { readBlame } from '../git/commands/blame';
import { listRefs } from '../git/commands/for-each-ref';
import { searchCommits } from '../git/commands/log-search';
import { findCommit, resolveCommit } from '../git/commands/rev-parse';
import { readShallowCommits } from '../git/commands/shallow';
import { projectPath } from '../reader/paths';
import { openText, requestedLines } from '../reader/read-text';
import { commitSchema, shortId } from '../schemas/git';
import { messageSchema, msg } from '../schemas/message';
import { nextSkipSchema } from '../schemas/reading';
import {
  lineArgument,
  pageOf,
  pathArgument,
  resolveReadContext,
  revArgument,
  revisionArgument,
  skipArgument,
} from './arguments';
import { maskProse } from './mask-results';
import { defineTool, type Tool } from './tool';

const blamedLinesPerPage = 500;
const branchesPerPage = 200;

const getHistory = defineTool({
  name: 'get_history',
  description: 'Lists commits, newest first. All filters must match, and they ignore case.',
  effect: 'read',
  needs: 'metadata',
  input: z.strictObject({
    rev: revisionArgument.default('HEAD').describe('The commit to start from'),
    path: pathArgument.default('').describe('Only commits that changed this file or folder; follows renames'),
    query: z.string().optional().describe('Literal text in the message'),
    author: z.string().optional().describe('Part of a name or an email'),
    skip: skipArgument,
    limit: z.int().min(1).max(1000).default(50),
  }),
  output: z.object({
    commits: z.array(
      commitSchema.extend({ path: z.string().optional().describe("The file's path in that commit") }),
    ),
    nextSkip: nextSkipSchema,
    note: messageSchema.optional(),
  }),
  async run({ rev, path, query, ...filter }, { repository, signal }) {
    const search = { ...filter, path: projectPath(path), message: query, shown: maskProse };
    const tip = await (rev === 'HEAD' ? findCommit : resolveCommit)(repository, rev, signal);
    const found = await searchCommits(repository, tip ? [tip] : [], search, signal);
    const isCut = found.nextSkip === null && (await readShallowCommits(repository)).size > 0;
    return {
      ...found,
      ...(isCut && {
        note: msg`This clone is shallow, so its history is cut and older commits may be missing.`,
      }),
    };
  },
});

const getBlame = defineTool({
  name: 'get_blame',
  description: 'Returns the commit that last changed each line of a file, 500 lines per page.',
  effect: 'read',
  needs: 'content',
  input: z.strictObject({
    path: pathArgument.min(1),
    startLine: lineArgument,
    endLine: lineArgument,
    rev: revArgument,
  }),
  output: z.object({
    path: z.string(),
    lines: z.array(
      z.object({
        line: z.number(),
        commit: z.string().nullable().describe('null if not committed yet'),
        path: z.string().optional().describe("The file's name in that commit, if different"),
        originalLine: z.number().optional().describe("The line's number in that commit, if different"),
      }),
    ),
    commits: z.array(commitSchema.omit({ parents: true }).extend({ historyCut: z.literal(true).optional() })),
    note: messageSchema.optional(),
    nextLine: z.number().nullable().describe('Pass as startLine for more; null on the last page'),
  }),
  async run({ path: given, rev, ...range }, context) {
    const { policy, commit } = await resolveReadContext(context, rev);
    const file = await openText(policy, given, commit);
    const { path } = file;
    const { first, last } = requestedLines(file, range);
    if (last === 0) return { path, lines: [], commits: [], nextLine: null };
    const endLine = Math.min(last, first + blamedLinesPerPage - 1);
    const blame = await readBlame(context.repository, path, {
      commit,
      startLine: first,
      endLine,
      signal: context.signal,
    });
    const cut = Object.values(blame.commits).find(({ historyCut }) => historyCut);
    return {
      path,
      ...(cut && {
        note: msg`This clone is shallow, and its history is cut at ${shortId(cut.id)}. Lines given to that commit may be older, and by someone else.`,
      }),
      lines: blame.ranges.flatMap(({ startLine, lineCount, commit: id, path: pathThen, originalLine }) =>
        Array.from({ length: lineCount }, (_, index) => ({
          line: startLine + index,
          commit: id,
          ...(id && pathThen !== path && { path: pathThen }),
          ...(id && originalLine !== startLine && { originalLine: originalLine + index }),
        })),
      ),
      commits: Object.values(blame.commits).map((blamed) => ({
        ...blamed,
        subject: maskProse(blamed.subject),
      })),
      nextLine: endLine < last ? endLine + 1 : null,
    };
  },
});

const getBranches = defineTool({
  name: 'get_branches',
  description: 'Lists local branches, then remote ones, newest first, 200 per page.',
  effect: 'read',
  needs: 'metadata',
  input: z.strictObject({ skip: skipArgument }),
  output: z.object({
    branches: z.array(
      z.object({
        name: z.string(),
        commit: z.string(),
        current: z.boolean(),
        remote: z.boolean(),
        upstream: z.string().nullable(),
        date: z.string(),
      }),
    ),
    nextSkip: nextSkipSchema,
  }),
  async run({ skip }, { repository, signal }) {
    const { branch = [], remote = [] } = Object.groupBy(
      await listRefs(repository, signal),
      ({ kind }) => kind,
    );
    const { items, nextSkip } = pageOf([...branch, ...remote], skip, branchesPerPage);
    const branches = items.map(({ kind, name, commit, current, upstream, date }) => {
      return { name, commit, current, remote: kind === 'remote', upstream, date };
    });
    return { branches, nextSkip };
  },
});

export const historyTools: Tool[] = [getHistory, getBlame, getBranches];
