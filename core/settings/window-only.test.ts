import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { gitmanager } from '../../testing/command-line';
import { sandbox } from '../../testing/isolate';
import { tool } from '../../testing/tools';
import { readSettings, type SettingChanges, settingsPath, writeSetting, writeSettings } from './settings';
import { openRepository } from './trust';
import { refuseLoosening } from './window-only';

const loosening: SettingChanges[] = [
  { 'plans.windowOnly': false },
  { 'plans.windowOnly': undefined },
  { 'sharing.content': true },
  { 'assistant.enabled': true },
  { 'assistant.baseUrl': 'http://localhost:1/v1' },
  { 'edits.approval': 'auto' },
  { 'journal.maxAgeDays': 1 },
  { 'apps.editor': 'sh' },
];
const harmless: SettingChanges[] = [
  { 'plans.windowOnly': true },
  { 'sharing.content': false },
  { 'edits.approval': 'file' },
  { 'journal.maxAgeDays': 400 },
  { 'appearance.theme': 'dark' },
];

test.each(['global', 'repository'])('turned on at the %s scope, nothing loosens at either', async (scope) => {
  const repository = await openRepository(sandbox.repository().root);
  for (const changes of loosening) refuseLoosening(repository, changes);
  writeSettings(null, { 'sharing.content': false });
  writeSetting(scope === 'global' ? null : repository, 'plans.windowOnly', true);
  for (const owner of [null, repository]) {
    for (const changes of loosening) expect(() => refuseLoosening(owner, changes)).toThrow(/cannot loosen/);
    for (const changes of harmless) refuseLoosening(owner, changes);
  }
  expect(() => refuseLoosening(null, { 'sharing.content': undefined })).toThrow(/cannot loosen/);
  expect(() => refuseLoosening(repository, { 'edits.enabled': true })).toThrow(/cannot loosen/);
});

test("neither a repository's own setting nor damage turns it off", async () => {
  const repository = await openRepository(sandbox.repository().root);
  writeSetting(repository, 'plans.windowOnly', false);
  writeSetting(null, 'plans.windowOnly', true);
  expect(readSettings(repository)['plans.windowOnly']).toBe(true);
  writeFileSync(settingsPath(null), '{"version": 1, "values": {"plans.windowOnly": tr');
  expect(readSettings(repository)['plans.windowOnly']).toBe(true);
});

test.each(['', '\0'.repeat(60), '{"version": 1, "val', '{}'])(
  'a settings file that holds only %j is window-only exactly if it was',
  async (text) => {
    const repository = await openRepository(sandbox.repository().root);
    for (const owner of [null, repository]) {
      for (const wasOn of [true, false]) {
        writeSetting(owner, 'plans.windowOnly', wasOn);
        writeFileSync(settingsPath(owner), text);
        expect(readSettings(repository)['plans.windowOnly']).toBe(wasOn);
      }
    }
  },
);

test('it outlasts damage also when an editor turned it on', () => {
  writeSetting(null, 'appearance.theme', 'dark');
  for (const text of ['{"version": 1, "values": {"plans.windowOnly": true}}', '']) {
    writeFileSync(settingsPath(null), text);
    expect(readSettings(null)['plans.windowOnly']).toBe(true);
  }
});

test('the command line still proposes and rejects, and decides nothing else', async () => {
  const project = sandbox.repository();
  project.commit('First', { 'a.txt': 'a\n' });
  const head = project.commit('Second', { 'a.txt': 'b\n' });
  const run = (line: string) => gitmanager(project, [...line.split(' '), '--json']);
  expect((await run('config set plans.windowOnly true')).code).toBe(0);
  const operation = { kind: 'reset', target: 'HEAD~1', mode: 'hard' };
  const { id } = await tool(project, 'propose_plan', { operation, reason: 'Asked for' });
  writeSettings(null, { 'assistant.baseUrl': 'http://localhost:1/v1', 'assistant.model': 'm' });

  const lines = [
    `plan approve ${id} --yes`,
    `plan continue ${id}`,
    'undo --yes',
    'recover finish',
    'journal take 1 a.txt',
    'trust --yes',
    'model allow --yes',
    'model use openai m --global',
    'config unset plans.windowOnly',
    'config set --global edits.approval auto',
  ];
  for (const [index, { code, json }] of (await Promise.all(lines.map(run))).entries()) {
    expect([lines[index], code, json().error.message]).toEqual([
      lines[index],
      1,
      expect.stringContaining('windowOnly'),
    ]);
  }
  expect(project.git('rev-parse', 'HEAD')).toBe(head);
  expect((await run(`plan reject ${id}`)).json().state).toBe('rejected');
});
