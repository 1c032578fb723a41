import { hash } from 'node:crypto';
import { expect } from 'vitest';
import { inEnglish } from '../core/schemas/message';
import { isToolRefusal } from '../core/schemas/tool';
import { openRepository } from '../core/settings/trust';
import { callTool } from '../core/tools/call';
import { tools } from '../core/tools/table';
import type { TestRepository } from './sandbox';

type Json = ReturnType<typeof JSON.parse>;

/** Calls a tool as a script would, and holds its result to the tool's own output schema. */
export async function tool(project: TestRepository, name: string, args: object = {}): Promise<Json> {
  const outcome = await callTool(name, args, {
    repository: await openRepository(project.root),
    origin: 'cli',
  });
  if (!isToolRefusal(outcome)) {
    const { masked: _, ...own } = outcome;
    expect(tools.find((candidate) => candidate.name === name)?.output.parse(own)).toEqual(own);
  }
  return inEnglish(outcome);
}

/** The code of the refusal, or `undefined` if the tool answered. */
export async function refusalOf(project: TestRepository, name: string, args: object = {}) {
  return (await tool(project, name, args)).error?.code;
}

/** Every page of a result, by `nextSkip`. */
export async function pagesOf(project: TestRepository, name: string, args: object = {}): Promise<Json[]> {
  const pages = [await tool(project, name, args)];
  while (pages.at(-1).nextSkip)
    pages.push(await tool(project, name, { ...args, skip: pages.at(-1).nextSkip }));
  return pages;
}

export function pathsOf(entries: { path: string }[]): string[] {
  return entries.map(({ path }) => path);
}

export function sha256(content: string | Uint8Array): string {
  return hash('sha256', content);
}
