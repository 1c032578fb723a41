// @vitest-environment happy-dom
import '../../testing/page/bridge';
import { screen } from '@testing-library/react';
import { createElement } from 'react';
import { expect, test } from 'vitest';
import { lookUpReferences } from '../../core/assistant/citing/look-up';
import { sandbox } from '../../testing/isolate';
import { jobsIn } from '../../testing/jobs';
import { draw } from '../../testing/page/draw';
import { TurnView } from './TurnView';

test('each kind of citation has its own chip, and the footer claims only that lines were read', async () => {
  const project = sandbox.repository();
  const rest = 'rule\n'.repeat(50);
  const files = { 'a.txt': `one\n${rest}`, 'net.py': 'TIMEOUT = 5.0\n' };
  const first = project.commit('Start', files).slice(0, 8);
  const second = project.commit('Change', { 'a.txt': `two\n${rest}` }).slice(0, 8);
  project.write({ 'a.txt': `three\n${rest}` });
  const { host, writer, signal } = (await jobsIn(project)).asking();
  await writer.call('read_file', { path: 'a.txt' }, signal);
  await writer.call('get_diff', { rev: second }, signal);
  await writer.call('find_symbol', { query: 'TIMEOUT' }, signal);
  writer.write(
    `See a.txt:2, a.txt:1-50, a.txt@${first}:1 and a.txt@${second}:1. It waits 30 seconds (net.py:1). Commits: ${second}, abc1234.\n\n\`\`\`\nrule\n\`\`\``,
  );
  writer.finish();
  await lookUpReferences(writer, host, signal);
  const turn = {
    id: 1,
    request: { text: 'Why?' },
    writer,
    answer: writer.snapshot(),
    state: 'done',
  } as const;

  await draw(project, () => createElement(TurnView, { turn, isLast: true }));

  expect(screen.getAllByRole('button').map((button) => button.getAttribute('aria-label'))).toEqual(
    expect.arrayContaining([
      'a.txt:2, lines read',
      'a.txt:1-50, wide',
      'a.txt:1, old',
      `a.txt:1, at ${second.slice(0, 7)}`,
      'net.py:1 “30” not found, unverified',
      `Commit ${second}`,
      'Copy code',
    ]),
  );
  expect(document.body.textContent).toMatch(
    /30 seconds \?net.*abc1234 no such commit.*Lines read for 4 of 5 citations\.1 was only named\.1 claim does not match its lines\.1 commit does not exist\.The answer itself is not verified\./s,
  );
});
