import { expect, test } from 'vitest';
import { inEnglish } from '../../core/schemas/message';
import { resultOf } from '../../core/schemas/tool';
import { openRepository } from '../../core/settings/trust';
import { callTool } from '../../core/tools/call';
import { tools } from '../../core/tools/table';
import { sandbox } from '../../testing/isolate';
import type { TestRepository } from '../../testing/sandbox';
import { clientLimit, fitResult } from './fit-result';

type Page = ReturnType<typeof JSON.parse>;

/** Follows a call to its last page, as a client would. No page may be too large, or lose anything. */
async function pagesOf(
  project: TestRepository,
  name: string,
  args: Record<string, unknown>,
): Promise<Page[]> {
  const context = { repository: await openRepository(project.root), origin: 'mcp' } as const;
  const tool = tools.find((one) => one.name === name) ?? {};
  const page = fitResult(
    tool,
    Number(args.skip ?? 0),
    inEnglish(resultOf(await callTool(name, args, context))),
  );
  expect(JSON.stringify(page).length).toBeLessThanOrEqual(clientLimit);
  expect(page.shortened).toBeUndefined();
  const next = page.nextSkip ? { skip: page.nextSkip } : page.nextLine && { startLine: page.nextLine };
  return [page, ...(next ? await pagesOf(project, name, { ...args, ...next }) : [])];
}

test('every page fits, and the pages together hold everything once', async () => {
  const project = sandbox.repository();
  const paths = Array.from({ length: 210 }, (_, index) => `${'folder'.repeat(30)}/${1000 + index}.txt`);
  const escaped = `${'"\\\u001b'.repeat(30)}\n`.repeat(600);
  project.commit('Add', { ...Object.fromEntries(paths.map((path) => [path, 'needle\n'])), 'a.txt': 'a\n' });
  project.commit('Fill', { 'a.txt': escaped, 'b.txt': `${'"'.repeat(70)}\n`.repeat(600) });
  const listed = async (name: string, args: Record<string, unknown>, list: string) =>
    (await pagesOf(project, name, args)).flatMap((page) => page[list]);

  const changed = await listed('get_commit', { rev: 'HEAD~' }, 'files');
  expect(changed.map(({ path }) => path)).toEqual(['a.txt', ...paths]);
  expect((await listed('search_code', { query: 'needle' }, 'matches')).map(({ path }) => path)).toEqual(
    paths,
  );
  expect((await listed('read_file', { path: 'a.txt' }, 'text')).join('')).toBe(escaped);
  project.git('mv', 'b.txt', 'c.txt');
  project.commit('Rename');
  const blamed = await listed('get_blame', { path: 'c.txt' }, 'lines');
  expect(blamed.map(({ line }) => line)).toEqual(Array.from({ length: 600 }, (_, index) => index + 1));
  const hunks = (await listed('get_diff', { rev: 'HEAD~' }, 'files')).flatMap(({ hunks }) => hunks);
  expect(hunks.reduce((sum, { additions }) => sum + additions, 0)).toBe(1200);
  const [{ files, skipped, moreSkipped }] = await pagesOf(project, 'read_many_files', { paths: ['**'] });
  expect(files.length + skipped.length + moreSkipped.limit).toBe(212);
});

test('a result with no pages is shortened, and says by how much', () => {
  const filesAtRisk = Array.from({ length: 30_000 }, (_, index) => `file-${index}`);
  const fitted = fitResult({}, 0, { id: 'p1', commands: ['a', 'b'], preview: { filesAtRisk } });
  expect(JSON.stringify(fitted).length).toBeLessThanOrEqual(clientLimit);
  expect(fitted).toMatchObject({ id: 'p1', commands: ['a', 'b'] });
  expect(fitted.shortened).toEqual({ 'preview.filesAtRisk': 30_000 });
});

test('a plan that drops hundreds of commits fits, with every id and word that it keeps whole', () => {
  const ids = Array.from({ length: 900 }, (_, index) => String(index).padStart(40, 'a'));
  const details = (id: string) => ({ id, parents: [id, id], subject: 'Merge a branch '.repeat(9) });
  const commits = Object.fromEntries(ids.map((id) => [id, details(id)]));
  const fitted: Page = fitResult({}, 0, { state: 'pending', preview: { droppedCommits: ids, commits } });
  expect(JSON.stringify(fitted).length).toBeLessThanOrEqual(clientLimit);
  expect(fitted.shortened).toEqual({ 'preview.droppedCommits': 900, 'preview.commits': 900 });
  const kept = ids.slice(0, fitted.preview.droppedCommits.length);
  expect(kept.length).toBeGreaterThan(50);
  expect(Object.values(fitted.preview.commits)).toEqual(kept.map(details));
});

test('every tool that pages by skip can end a page early, or counts its own size', () => {
  const unable = tools.filter(({ output, endPage }) => 'nextSkip' in output.shape && !endPage);
  expect(unable.map(({ name }) => name)).toEqual(['get_diff']);
});
