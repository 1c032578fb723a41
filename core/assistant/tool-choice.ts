import type { ToolDefinition } from '../schemas/tool';
import { isFields } from './results/outline';

/** The assistant's own tool, through which the model gets the definitions that it was not sent. */
export const moreTools = 'more_tools';

/** The tools that every job starts with. */
const readingTools = ['read_file', 'search_code'];

/** The tools of a job about some changes. */
export const changeTools = ['get_diff', 'get_callers'];

const questionTools = ['find_code', 'get_callers', 'get_diff', 'get_history', 'propose_edit'];
const planTools = ['propose_plan', 'get_sync_status', 'get_branches'];
const gitOperation =
  /\b(?:squash|rebase|merge|cherry.?pick|revert|reset|push|pull|sync|stash|amend|reword|fixup|discard|undo|switch|check ?out|tag|upstream|plan)(?:e?s|e?d|ing)?\b|\bcommit (?:my|the|these|this|it|all|every)|\b(?:delete|drop|remove|create|new|make|split|move)\b.*\b(?:branch|commit)|变基|合并|压缩|推送|拉取|同步|回退|回滚|撤销|还原|重置|拣选|贮藏|暂存|丢弃|切换|分支|标签|计划|提交[这我所一]/i;

/** Guesses from its words whether a question asks to change the repository. */
export function asksForGitOperation(question: string): boolean {
  return gitOperation.test(question);
}

/**
 * Chooses the tools that a question starts with. A wrong guess costs the model one call of `more_tools`, or the
 * tokens of a definition.
 */
export function toolsForQuestion(question: string): string[] {
  return [...questionTools, ...(asksForGitOperation(question) ? planTools : [])];
}

/** Returns the chosen tools' definitions, followed by a tool that names the others. */
export function offerTools(all: readonly ToolDefinition[], chosen: Iterable<string>): ToolDefinition[] {
  const offered = [...new Set([...readingTools, ...chosen])].flatMap(
    (name) => all.find((tool) => tool.name === name) ?? [],
  );
  const others = all.filter((tool) => !offered.includes(tool)).map(({ name }) => name);
  const names = { type: 'array', items: { type: 'string' } };
  const more = {
    name: moreTools,
    description: `Adds tools, which you can then call: ${others.join(', ')}.`,
    inputSchema: { type: 'object', properties: { names }, required: ['names'] },
  };
  return others.length > 0 ? [...offered, more] : offered;
}

/** Returns the tools that a call asks for. A model that calls a tool by its name alone gets its definition too. */
export function toolsWantedBy(tool: string, args: unknown): string[] {
  if (tool !== moreTools) return [tool];
  return [isFields(args) ? args.names : []].flat().flatMap((names) => String(names).split(/[\s,]+/));
}

/** Answers a call of `more_tools`. */
export function moreToolsResult(args: unknown, all: readonly ToolDefinition[]): string {
  const wanted = toolsWantedBy(moreTools, args);
  const added = wanted.filter((name) => all.some((tool) => tool.name === name));
  const unknown = added.length < wanted.length || added.length === 0;
  return `Added: ${added.join(', ') || 'none'}.${unknown ? ` Give names from the description of ${moreTools}.` : ''}`;
}
