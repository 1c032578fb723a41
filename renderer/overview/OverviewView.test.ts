// @vitest-environment happy-dom
import '../../testing/page/bridge';
import { screen, within } from '@testing-library/react';
import { createElement } from 'react';
import { expect, test } from 'vitest';
import { sandbox } from '../../testing/isolate';
import { draw } from '../../testing/page/draw';
import { currentView } from '../app/navigation';
import { OverviewView } from './OverviewView';

test("a commit's overview leads to the lines that it quotes, and to its authors' commits", async () => {
  const project = sandbox.repository();
  const rev = project.commit('Add', {
    'README.md': '# Pot\n\nPot is a library\nfor tea.\n',
    'package.json': '{ "name": "pot", "main": "pot.js", "scripts": { "test": "node --test" } }',
    'pot.js': 'export function brew() {}\n',
  });
  project.write({ 'README.md': 'Something else now.\n' });
  const page = await draw(project, () => createElement(OverviewView, { view: { kind: 'overview', rev } }));

  const offered = await screen.findByRole('region', { name: 'Public interface' }, { timeout: 60_000 });
  expect(
    within(offered)
      .getAllByRole('button')
      .map(({ textContent }) => textContent),
  ).toEqual(['pot', 'brew']);
  expect(screen.getByRole('region', { name: 'Build and test' }).textContent).toContain('npm run test');
  await page.click('README.md:3');
  expect(currentView()).toEqual({ kind: 'file', path: 'README.md', line: 3, endLine: 4, rev });
  await page.click(/^Test Author/);
  expect(currentView()).toEqual({ kind: 'commit', id: rev });
});
