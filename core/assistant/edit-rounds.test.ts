import { expect, test } from 'vitest';
import { startConversation } from '../../testing/assistant';
import { allowEdits, replace } from '../../testing/edits';
import { verifiedBy } from '../../testing/verification';
import { applyIfAutomatic, approveEdit } from '../edits/approve';
import { english } from '../schemas/message';
import type { Settings } from '../schemas/settings';
import { writeSetting } from '../settings/settings';
import { askToRepair } from './edit-rounds';

const signal = new AbortController().signal;

function proposing(oldString: string, newString: string): { calls: [string, object][] } {
  return {
    calls: [['propose_edit', { summary: 'Change', edits: [replace('src/auth.ts', oldString, newString)] }]],
  };
}

async function startEditing(settings: Partial<Settings>) {
  const started = await startConversation();
  started.project.commit('Check', verifiedBy({ test: '! grep broken src/auth.ts' }));
  const allowed = await allowEdits(started.project, settings);
  started.host.applyEditIfAllowed = (id) => applyIfAutomatic(allowed.repository, id);
  return { ...started, ...allowed };
}

test('an anchor is corrected once, and then the edit fails, showing the nearest lines', async () => {
  const { model, ask } = await startEditing({});
  model.will(proposing('return yes', 'x'), proposing('return true', 'x'), { text: 'Queued.' });
  expect(await ask()).toMatchObject({ plans: [expect.any(String)], notices: [] });
  expect(model.requests[1]?.results[0]).toContain('3|    return true;');

  model.will(proposing('return yes', 'x'), proposing('return no', 'x'), proposing('return true', 'x'), {
    text: 'No.',
  });
  expect(await ask()).toMatchObject({
    plans: [],
    notices: [expect.stringMatching(/edit failed.*3\| {4}return true;/s)],
  });
});

test('the log of a failed edit goes back for a repair, which is applied', async () => {
  const { project, model, ask } = await startEditing({ 'edits.approval': 'auto' });
  model.will(proposing('true', 'broken'), { text: 'First.' }, proposing('true', 'mended'), {
    text: 'Second.',
  });
  expect((await ask()).notices).toEqual([expect.stringContaining('repair 1 of 2')]);
  expect(model.requests[2]?.messages.at(-1)?.content).toMatch(/None of it was applied.*return broken;/s);
  expect(project.read('src/auth.ts')).toContain('return mended;');
});

test('rounds are counted across answers, each needs its approval, and none is made while sharing is off', async () => {
  const { project, repository, model, host, ask, newWriter } = await startEditing({
    'edits.repairRounds': 1,
  });
  model.will(proposing('true', 'broken'), { text: 'First.' }, proposing('true', 'broken again'), {
    text: 'Second.',
  });
  const [first = ''] = (await ask()).plans;
  expect((await approveEdit(repository, first)).state).toBe('failed');
  const writer = newWriter();
  expect(await askToRepair(host, first, writer, signal)).toContain('return broken;');
  const [second = ''] = (await ask('Repair it', { writer })).plans;
  expect((await approveEdit(repository, second)).state).toBe('failed');

  const last = newWriter();
  expect(await askToRepair(host, second, last, signal)).toBeNull();
  writeSetting(repository, 'sharing.content', false);
  expect(await askToRepair(host, first, last, signal)).toBeNull();
  expect(last.snapshot().notices.map(english).join()).toMatch(/no round of repair is left.*Sharing is off/);
  expect(project.git('status', '--short')).toBe('');
});
