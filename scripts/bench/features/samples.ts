import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { rgPath } from '@vscode/ripgrep';
import { launcher } from '../../../testing/command-line';
import type { TestRepository } from '../../../testing/sandbox';
import { guessFunctions, sourceFilesOf } from '../graph/project';

/** What the benchmarks ask about in a repository that they know nothing of. */
interface Samples {
  /** The source file that the latest commits changed most often. */
  path: string;
  /** A function that is declared somewhere, and another. */
  symbol: { name: string; path: string; line: number };
  other: Samples['symbol'];
  /** A branch at an older commit. */
  branch: string;
}

export function prepareSamples(project: TestRepository): Samples {
  const sources = new Set(sourceFilesOf(project));
  const changed = project.git('log', '-300', '--format=', '--name-only', '--no-renames').split('\n');
  const byPath = [...Map.groupBy(changed, (path) => path)].filter(([path]) => sources.has(path));
  const [path] = byPath.sort(([, one], [, other]) => other.length - one.length)[0] ?? [];
  const [symbol, other] = guessFunctions(project);
  if (!path || !symbol || !other) throw new Error(`${project.root} has too little code to measure.`);
  project.git('branch', '--force', 'measured', 'HEAD~20');
  return { path, symbol, other, branch: 'measured' };
}

/** One call of a tool, with the plain command that does the same job, if there is one. */
export interface ToolCall {
  tool: string;
  detail?: string;
  args: Record<string, unknown>;
  plain?: string[];
}

/** Switches edits on and queues a plan, which two of the tools need. Returns the plan's id. */
function preparePlans({ root, env }: TestRepository, operation: object): string {
  const gitmanager = (...args: string[]) =>
    execFileSync('node', [launcher, ...args], { cwd: root, env }).toString();
  gitmanager('config', 'set', 'edits.enabled', 'true');
  return JSON.parse(gitmanager('tool', 'propose_plan', JSON.stringify({ operation }))).id;
}

/** Returns an edit of a function's first line. */
function editOf(project: TestRepository, { path, line }: Samples['symbol']) {
  const lines = readFileSync(project.path(path), 'utf8').split('\n');
  // With all the lines above it, the text is sure to be unique.
  const oldString = lines.slice(0, line).join('\n');
  return { path, oldString, newString: oldString.replace(/[^\r\n]+\r?$/, ' $&') };
}

/** Prepares a call of each tool that needs no forge. */
export function prepareToolCalls(
  project: TestRepository,
  { path, symbol, other, branch }: Samples,
): ToolCall[] {
  const operation = { kind: 'switch', branch };
  const git = (command: string, ...rest: string[]) => ['git', ...command.split(' '), ...rest];
  const search = (...rest: string[]) => [rgPath, '--ignore-case', '--count', ...rest, '.'];
  const named = { symbol: symbol.name, path: symbol.path, line: symbol.line };
  const expression = String.raw`${symbol.name}\(\w+`;
  const folder = posix.dirname(path);
  return [
    { tool: 'get_status', args: {}, plain: git('status') },
    { tool: 'list_files', args: {}, plain: git('ls-files') },
    { tool: 'glob', args: { pattern: '**/*.md' }, plain: git('ls-files *.md') },
    { tool: 'read_file', args: { path }, plain: git('show', `HEAD:${path}`) },
    { tool: 'read_many_files', args: { paths: [`${folder}/*`] }, plain: git('archive HEAD', folder) },
    { tool: 'search_code', detail: 'a rare word', args: { query: symbol.name }, plain: search(symbol.name) },
    { tool: 'search_code', detail: 'a common word', args: { query: 'return' }, plain: search('return') },
    {
      tool: 'search_code',
      detail: 'an expression',
      args: { query: expression, regex: true },
      plain: search(expression),
    },
    { tool: 'get_commit', args: { rev: 'HEAD~' }, plain: git('show --stat HEAD~') },
    { tool: 'get_diff', args: { from: branch }, plain: git('diff', branch, 'HEAD') },
    { tool: 'get_history', args: {}, plain: git('log -200') },
    { tool: 'get_history', detail: 'of a file', args: { path }, plain: git('log -50 --follow --', path) },
    {
      tool: 'get_history',
      detail: 'by words',
      args: { query: 'deadlock' },
      plain: git('log -50 -i --grep=deadlock'),
    },
    { tool: 'get_blame', args: { path, startLine: 1, endLine: 20 }, plain: git('blame -L1,20', path) },
    { tool: 'get_branches', args: {}, plain: git('branch --all -vv') },
    { tool: 'get_reflog', args: {}, plain: git('reflog') },
    { tool: 'get_worktrees', args: {}, plain: git('status') },
    { tool: 'get_sync_status', args: {}, plain: git('status --short --branch --untracked-files=no') },
    { tool: 'propose_plan', detail: 'a switch', args: { operation } },
    { tool: 'get_plan', args: { id: preparePlans(project, operation) } },
    { tool: 'find_code', args: { question: `where is ${symbol.name} handled` } },
    { tool: 'find_symbol', args: { query: symbol.name } },
    ...['get_callers', 'get_callees', 'get_impact'].map((tool) => ({ tool, args: named })),
    {
      tool: 'get_call_path',
      args: { from: other.name, fromPath: other.path, to: symbol.name, toPath: symbol.path },
    },
    { tool: 'review_changes', args: { rev: 'HEAD~' } },
    ...['list_plans', 'get_routes', 'get_hotspots', 'get_project_overview', 'list_repositories'].map(
      (tool) => ({ tool, args: {} }),
    ),
    {
      tool: 'query_graph',
      args: {
        cypher: 'MATCH (:Symbol)-[:CALLS]->(s:Symbol) RETURN s.name, count(*) AS n ORDER BY n DESC LIMIT 20',
      },
    },
    { tool: 'propose_edit', args: { summary: 'Indent a line', edits: [editOf(project, symbol)] } },
  ];
}

/** A feature with no command of its own is compared with `git status`, as a measure of the repository's size. */
export function baselineOf({ plain = ['git', 'status'] }: Pick<ToolCall, 'plain'>) {
  return { command: plain, label: plain[0] === rgPath ? 'ripgrep' : plain.slice(0, 2).join(' ') };
}

export function nameOf({ tool, detail }: ToolCall): string {
  return detail ? `${tool}, ${detail}` : tool;
}
