import { linesLabel } from '../../schemas/citation';
import { inEnglish } from '../../schemas/message';
import { isToolRefusal, type ToolOutcome } from '../../schemas/tool';
import type { Ledger } from '../ledger';
import { type Fields, inline, outline, withShortIds } from './outline';

interface BlamedLine {
  line: number;
  commit: string | null;
  path?: string;
  originalLine?: number;
}

/** Joins the lines in a row that one commit wrote. */
function blamedRanges(lines: readonly BlamedLine[]): Fields[] {
  const ranges: (BlamedLine & { endLine: number })[] = [];
  for (const one of lines) {
    const last = ranges.at(-1);
    const shift = ({ line, originalLine = line }: BlamedLine) => originalLine - line;
    if (last?.commit === one.commit && last.path === one.path && shift(last) === shift(one))
      last.endLine = one.line;
    else ranges.push({ ...one, endLine: one.line });
  }
  return ranges.map(({ line, endLine, commit, path, originalLine }) => ({
    lines: linesLabel({ startLine: line, endLine }),
    commit: commit ?? 'not committed',
    pathThen: path,
    lineThen: originalLine,
  }));
}

/** Leaves out of a plan what only the card needs, and what the proposer wrote itself. */
function planEssentials({ version, createdAt, entry, operation, reason, preview, ...plan }: Fields): Fields {
  const { resultTree, diff, ...foreseen } = preview as Fields;
  return { ...plan, preview: foreseen };
}

const rewrites: Record<string, (result: Fields) => Fields> = {
  read_file: (file) => (file.citation ? file : { ...file, startLine: undefined, endLine: undefined }),
  get_blame: (blame) => ({ ...blame, lines: blamedRanges(blame.lines as BlamedLine[]) }),
  get_status: (status) => ({
    ...status,
    branch: status.branch ?? 'none, HEAD is detached',
    head: status.head ?? 'no commit yet',
    ...(!status.upstream && { upstream: 'none', ahead: undefined, behind: undefined }),
  }),
  list_files: ({ entries, ...page }) => ({
    entries: (entries as { path: string; type: string }[]).map(({ path, type }) =>
      type === 'file' ? path : type === 'directory' ? `${path}/` : `${path} (${type})`,
    ),
    ...page,
  }),
  propose_plan: planEssentials,
  propose_edit: planEssentials,
  get_plan: planEssentials,
  list_plans: (page) => ({ ...page, plans: (page.plans as Fields[]).map(planEssentials) }),
};

/**
 * Formats a tool's outcome as a model gets it: plain lines, with numbered code and short references. Scripts and
 * MCP clients get the result itself.
 */
export function resultText(tool: string, outcome: object, ledger: Ledger): string {
  const result = inEnglish(outcome) as ToolOutcome;
  if (isToolRefusal(result)) {
    const { code, message, hint } = result.error;
    return `Refused (${code}): ${message} ${hint}`;
  }
  const fields = Object.hasOwn(rewrites, tool) ? rewrites[tool]?.(result) : result;
  return outline(fields ?? result, (citation) => ledger.nameOf(citation)).join('\n') || 'Nothing.';
}

/** Formats a call on one line, such as `read_file {"path":"a.ts"}`. */
export function callText(tool: string, args: unknown): string {
  return `${inline(tool)} ${withShortIds(JSON.stringify(args ?? {}))}`;
}
