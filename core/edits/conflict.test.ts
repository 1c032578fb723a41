import { expect, test } from 'vitest';
import { sandbox } from '../../testing/isolate';
import { writeSetting } from '../settings/settings';
import { openRepository } from '../settings/trust';
import { shareConflictedText } from './conflict';

test('a conflict is shared only where an edit could be made, and with its secrets masked', async () => {
  const project = sandbox.repository();
  project.commit('Start', {
    'gitmanager.yaml': 'deny: [denied]\nreadOnly: [fixed]',
    a: '',
    denied: '',
    fixed: '',
    '.env': '',
  });
  const repository = await openRepository(project.root);
  const share = (path: string) =>
    shareConflictedText(repository, path, 'url = https://me:Zq8kTw3xPv@host.test/\n');
  await expect(share('a')).rejects.toMatchObject({ code: 'not_allowed' });

  writeSetting(repository, 'edits.enabled', true);
  expect(await share('a')).toBe('url = https://me:[masked secret]@host.test/\n');
  for (const path of ['denied', 'fixed', '.env'])
    await expect(share(path)).rejects.toMatchObject({ code: 'path_refused' });

  writeSetting(repository, 'sharing.content', false);
  await expect(share('a')).rejects.toMatchObject({ code: 'sharing_disabled' });
});
