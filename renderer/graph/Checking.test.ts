// @vitest-environment happy-dom
import '../../testing/page/bridge';
import { screen } from '@testing-library/react';
import { createElement } from 'react';
import { expect, test, vi } from 'vitest';
import * as client from '../../core/graph/client';
import { sandbox } from '../../testing/isolate';
import { draw } from '../../testing/page/draw';
import { useRead } from '../app/queries';
import { Checking } from './Checking';

test('a review that has to parse files counts them, until it ends', async () => {
  const project = sandbox.repository();
  const input = { from: project.commit('one', { a: '1' }), to: project.commit('two', { a: '2' }) };
  const answer = Promise.withResolvers<never>();
  vi.spyOn(client, 'runQuery').mockImplementation((_repository, _name, _input, options) => {
    options?.onProgress?.({ done: 40, total: 1200 });
    return answer.promise;
  });
  await draw(project, () => {
    useRead('reading.plan', input);
    return createElement('p', null, createElement(Checking, { channel: 'reading.plan', input }));
  });
  const line = await screen.findByText('Checking the code: 40 of 1,200 files read');
  answer.reject(new Error('Stopped.'));
  await expect.poll(() => line.textContent).toBe('Checking the code…');
});
