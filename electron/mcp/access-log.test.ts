import { appendFileSync, readFileSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openRepository } from '../../core/settings/trust';
import { callTool } from '../../core/tools/call';
import { sandbox } from '../../testing/isolate';
import { accessLogPath, clearAccessLog, readAccessLog, recordAccess } from './access-log';

test('records paths, lines, refusals and plans, and no content', async () => {
  const project = sandbox.repository();
  project.commit('Start', { 'b.txt': '' });
  const rev = project.commit('Add', { '商店 (1).ts': 'one\nneedle\nthree\n', '.env': 'KEY=needle\n' });
  const repository = await openRepository(project.root);
  const calls: [string, object][] = [
    ['read_file', { path: '商店 (1).ts', startLine: 2 }],
    ['search_code', { query: 'needle' }],
    ['get_diff', { rev }],
    ['get_blame', { path: '商店 (1).ts', endLine: 2 }],
    ['read_file', { path: '.env' }],
    ['propose_plan', { operation: { kind: 'reset', target: 'HEAD~', mode: 'soft' }, reason: 'needle' }],
  ];
  for (const [tool, args] of calls) {
    const outcome = await callTool(tool, args, { repository, origin: 'mcp' });
    recordAccess(repository, { client: 'editor', tool, args, outcome });
  }
  const read = (...lines: number[]) => ({ path: '商店 (1).ts', lines, access: 'read' });
  expect((await readAccessLog(repository)).reverse()).toMatchObject([
    { client: 'editor', tool: 'read_file', places: [read(2, 3)] },
    { places: [read(2, 2)] },
    {
      places: [
        { ...read(1, 3), rev },
        { path: '.env', access: 'withheld' },
      ],
    },
    { places: [read(1, 2)] },
    { places: [{ path: '.env', access: 'named' }], refusal: 'path_refused' },
    { plan: expect.stringMatching(/^(?!undefined)./) },
  ]);
  expect(readFileSync(accessLogPath(repository), 'utf8')).not.toContain('needle');
});

test('stays bounded, and passes over a torn line and a newer one', async () => {
  const repository = await openRepository(sandbox.repository().root);
  const args = { paths: Array.from({ length: 300 }, (_, index) => `${index}`.padEnd(900, 'x')) };
  const record = (tool: string) => recordAccess(repository, { client: 'editor', tool, args, outcome: {} });
  for (let call = 0; call < 30; call++) record('earlier');
  appendFileSync(accessLogPath(repository), '\n{"version":2}\n{"version":1,"id":');
  record('latest');
  const log = await readAccessLog(repository);
  expect(log[0]).toMatchObject({ tool: 'latest', morePlaces: 100 });
  expect(log.length).toBeLessThanOrEqual(12);
  expect(statSync(accessLogPath(repository)).size).toBeLessThan(700_000);
  clearAccessLog(repository);
  expect(await readAccessLog(repository)).toEqual([]);
});
