// @vitest-environment happy-dom
import '../../testing/page/bridge';
import { screen } from '@testing-library/react';
import { createElement } from 'react';
import { expect, test } from 'vitest';
import { writeSetting } from '../../core/settings/settings';
import { openRepository } from '../../core/settings/trust';
import { sandbox } from '../../testing/isolate';
import { draw } from '../../testing/page/draw';
import { verifiedBy } from '../../testing/verification';
import { createRepositoryStore, currentApi } from '../app/window-state';
import { askToRunChecks, type RequestedChecks } from '../assistant/requested-checks';
import { RequestedChecksCard } from './RequestedChecksCard';

const useShown = createRepositoryStore<{ requested?: RequestedChecks }>(() => ({}));
const text = () => expect.poll(() => document.body.textContent);

function Card() {
  const { requested } = useShown();
  return requested && createElement(RequestedChecksCard, { key: requested.id, requested });
}

test('checks run only once they are trusted and clicked, and stopping the answer ends them', async () => {
  const project = sandbox.repository();
  project.commit(
    'Start',
    verifiedBy({ test: 'echo KAERB | rev; false', build: 'echo WOLS | rev; sleep 600' }),
  );
  writeSetting(await openRepository(project.root), 'edits.enabled', true);
  const page = await draw(project, Card);
  const ask = (kind: 'test' | 'build', { signal } = new AbortController()) =>
    askToRunChecks(currentApi(), { kind }, signal, (requested) => useShown.setState({ requested }));
  const runButton = () => screen.findByRole<HTMLButtonElement>('button', { name: 'Run the checks' });

  const declined = ask('test');
  expect((await runButton()).disabled).toBe(true);
  await page.click('Not now');
  expect(await declined).toBeNull();

  const report = ask('test');
  await page.click('Trust these commands');
  await expect.poll(async () => (await runButton()).disabled).toBe(false);
  await page.click('Run the checks');
  expect(await report).toMatchObject({
    checks: [{ state: 'failed' }],
    log: expect.stringContaining('BREAK'),
  });
  await text().toMatch(/have run.*BREAK/s);

  const answer = new AbortController();
  const stopped = ask('build', answer).catch((error) => error.code);
  await page.click('Run the checks');
  await text().toContain('SLOW');
  answer.abort();
  expect(await stopped).toBe('cancelled');
  await text().toBe('The answer was stopped, and the checks with it.');
});
