// @vitest-environment happy-dom
import '../../testing/page/bridge';
import { act, fireEvent, screen, waitFor, within } from '@testing-library/react';
import { userEvent } from '@testing-library/user-event';
import { createElement } from 'react';
import { expect, test } from 'vitest';
import { featureBranch, subjects, wholeState } from '../../testing/feature-branch';
import { sandbox } from '../../testing/isolate';
import { draw } from '../../testing/page/draw';
import { propose, run } from '../../testing/plans';
import { ActivityButton } from './ActivityButton';
import { PlanCard } from './PlanCard';
import { proposePlan } from './propose';
import { UndoStatus } from './UndoStatus';

const text = (element: HTMLElement = document.body) => expect.poll(() => element.textContent);
const hardReset = { kind: 'reset', mode: 'hard', target: 'HEAD~2' } as const;

test('a hard reset names what it puts at risk, and one that is closed is not left waiting', async () => {
  const repository = featureBranch(sandbox);
  repository.git('update-ref', 'refs/remotes/origin/feature', 'HEAD~');
  const before = wholeState(repository);
  const page = await draw(repository, UndoStatus, ActivityButton);
  const fact = async (words: RegExp) => (await screen.findByText(words)).closest('li')?.textContent;
  const plansButton = screen.getByRole('button', { name: 'Activity' });
  const plansLabel = () => expect.poll(() => page.refresh().then(() => plansButton.textContent.trim()));

  proposePlan(hardReset);
  expect(await fact(/overwritten or deleted/)).toContain('notes.txt');
  expect(await fact(/no longer be on any branch/)).toContain('Refresh the token');
  expect(await fact(/already pushed/)).toContain('Add retries');
  await plansLabel().toBe('Activity 1');
  await userEvent.keyboard('{Escape}');
  await plansLabel().toBe('Activity');
  expect(wholeState(repository)).toEqual(before);

  proposePlan(hardReset);
  await page.click(/^Approve/);
  await text().toContain('Done: ');
  expect([subjects(repository), repository.read('notes.txt')]).toEqual([['Start'], 'notes\n']);
  await page.click('Undo');
  await text().toContain('Undone: ');
  expect(wholeState(repository)).toEqual(before);
});

test('a rebase conflicts where the card said, and Abort puts everything back', async () => {
  const repository = featureBranch(sandbox, { conflicting: true });
  const before = wholeState(repository);
  const { id } = await propose(repository, { kind: 'rebase', onto: 'main' });
  const page = await draw(repository, () => createElement(PlanCard, { id }));
  const card = await screen.findByRole('article');

  await text(card).toMatch(/Refresh the token” will conflict.*client\.ts/);
  await page.click(/^Approve/);
  await text(card).toMatch(/paused at a conflict in:client\.ts/);
  await text(card).toMatch(/comes back when the plan ends:notes\.txt/);
  expect(repository.git('diff', '--name-only', '--diff-filter=U')).toBe('client.ts');

  repository.write({ 'client.ts': 'half resolved\n' });
  await page.click('Abort');
  await text().toMatch(/Aborted\. The .* ha(s|ve) been kept/);
  await text(within(card).getByRole('status')).not.toMatch(/paused|running/);
  expect(wholeState(repository)).toEqual(before);
  expect(repository.has('.git/rebase-merge')).toBe(false);
});

test('Ctrl+Enter approves a card, but not one that has just appeared, nor while held or while typing', async () => {
  const repository = featureBranch(sandbox);
  const { id } = await propose(repository, hardReset);
  await draw(
    repository,
    () => createElement(PlanCard, { id, takesApproveKey: true }),
    () => createElement('textarea'),
  );
  const press = (target: Element, repeat = false) =>
    fireEvent.keyDown(target, { key: 'Enter', code: 'Enter', ctrlKey: true, repeat });

  await waitFor(() => screen.getByRole('button', { name: /^Approve/ }) && press(document.body));
  await act(gitmanagerIdle);
  await gitmanagerIdle();
  press(document.body, true);
  press(screen.getByRole('textbox'));
  await gitmanagerIdle();
  expect(subjects(repository)).toHaveLength(3);

  press(document.body);
  await text(screen.getByRole('article')).toContain('done');
  expect(subjects(repository)).toEqual(['Start']);
});

test('undo says first that it would overwrite newer work, and can itself be undone', async () => {
  const repository = featureBranch(sandbox);
  const before = wholeState(repository);
  await run(repository, hardReset);
  repository.write({ 'notes.txt': 'newer work\n' });
  const page = await draw(repository, UndoStatus);

  await page.click(/^Undo: /);
  const dialog = await page.dialog();
  await text(dialog).toMatch(/Newer work in this file will be overwritten\.notes\.txt/);
  const confirm = (repeat: boolean) =>
    fireEvent.keyDown(dialog, { key: 'Enter', code: 'Enter', ctrlKey: true, repeat });
  await act(gitmanagerIdle);
  confirm(true);
  await gitmanagerIdle();
  expect(repository.read('notes.txt')).toBe('newer work\n');
  confirm(false);
  await text().toContain('Undone: ');
  expect(wholeState(repository)).toEqual(before);

  await page.click('Redo');
  await text().toContain('Redone: ');
  expect([subjects(repository), repository.read('notes.txt')]).toEqual([['Start'], 'newer work\n']);
});
