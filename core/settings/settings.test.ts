import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from '../../testing/isolate';
import { homeFolder } from './home';
import { readSettings, requireUndamagedSettings, settingsPath, writeSetting } from './settings';
import { openRepository } from './trust';

test("a repository's setting stands over the global one, in all its worktrees and no other repository", async () => {
  const git = sandbox.repository();
  git.commit('Start');
  git.git('worktree', 'add', '../linked');
  const roots = [git.root, git.path('../linked'), sandbox.repository('other').root];
  const repositories = await Promise.all(roots.map(openRepository));
  writeSetting(null, 'assistant.model', 'global');
  writeSetting(repositories[0], 'assistant.model', 'own');
  expect(repositories.map((repository) => readSettings(repository)['assistant.model'])).toEqual([
    'own',
    'own',
    'global',
  ]);
});

test('a value of the wrong kind is refused, and changes nothing', () => {
  expect(() => writeSetting(null, 'sharing.content', 'no')).toThrow(/not a value for sharing.content/);
  expect(readSettings(null)['sharing.content']).toBe(true);
});

test('a damaged file is set aside, and sharing goes off since it may have said so', () => {
  writeSetting(null, 'appearance.theme', 'dark');
  writeFileSync(settingsPath(null), '{"version": 1, "values": {"sharing.con');
  expect(readSettings(null)).toMatchObject({ 'sharing.content': false, 'appearance.theme': 'system' });
  const aside = readdirSync(homeFolder()).find((name) => name.startsWith('settings.json.damaged-'));
  expect(readFileSync(`${homeFolder()}/${aside}`, 'utf8')).toContain('sharing.con');
  expect(() => requireUndamagedSettings(null)).toThrow(aside);
  expect(readSettings(null)['plans.windowOnly']).toBe(false);
  writeSetting(null, 'sharing.content', true);
  requireUndamagedSettings(null);
});

test("a later release's keys are kept, and its format is left alone", () => {
  writeSetting(null, 'appearance.theme', 'dark');
  writeFileSync(settingsPath(null), '\uFEFF{"version": 1, "values": {"later.key": 1}}');
  writeSetting(null, 'appearance.theme', 'light');
  expect(JSON.parse(readFileSync(settingsPath(null), 'utf8'))).toEqual({
    version: 1,
    values: { 'later.key': 1, 'appearance.theme': 'light' },
  });

  writeFileSync(settingsPath(null), '{"version": 2}');
  expect(() => writeSetting(null, 'appearance.theme', 'dark')).toThrow(/newer GitManager/);
  expect(readFileSync(settingsPath(null), 'utf8')).toBe('{"version": 2}');
});

test('a file that cannot be read is named', () => {
  mkdirSync(settingsPath(null), { recursive: true });
  expect(() => readSettings(null)).toThrow(`${settingsPath(null)} could not be read.`);
});
