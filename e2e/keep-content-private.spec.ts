import { ScriptedModel } from '../testing/scripted-model';
import { ollama } from '../testing/wires/ollama';
import { expect } from './support/fixtures';
import { ask, test } from './support/model';

test('Settings shows a rule that holds from another branch, and consent names where a model runs', async ({
  sandbox,
  launch,
}) => {
  const repository = sandbox.repository('shop');
  repository.commit('First', { 'a.txt': 'a\n' });
  repository.git('branch', 'old');
  repository.commit('Add a rule', { 'gitmanager.yaml': 'deny: [private/**]\n' });
  repository.git('switch', 'old');
  const models = [{ name: 'alias:latest', remote_host: 'https://models.example.test:443' }];
  const server = await new ScriptedModel({ ...ollama, models: { models } }).start();
  const values = {
    'assistant.provider': 'ollama',
    'assistant.baseUrl': server.url,
    'assistant.model': 'alias',
  };
  sandbox.folder('home/gitmanager').write({ 'settings.json': JSON.stringify({ version: 1, values }) });
  try {
    const window = await launch(repository);
    const { assistant, dialog, page } = window;

    await page.keyboard.press('ControlOrMeta+,');
    await dialog.getByRole('tab', { name: 'Assistant' }).click();
    const held = dialog.getByRole('region', { name: 'Rules from outside the working tree' });
    await expect(held).toContainText(/deny: private\/\*\*.*on the branch main/);
    await expect(dialog).toContainText('https://models.example.test');
    await held.getByRole('button', { name: 'Forget' }).click();
    await expect(held).toBeHidden();
    await page.keyboard.press('Escape');

    await ask(window, 'What is this for?');
    await expect(dialog).toContainText(/https:\/\/models\.example\.test.*alias runs at the address above/);
    await expect(dialog).not.toContainText('on this computer');
    expect(server.requests.filter(({ body }) => body !== '')).toEqual([]);
    server.will({ text: 'It sells teapots.' });
    await dialog.getByRole('button', { name: 'Allow and send' }).click();
    await expect(assistant.getByRole('article')).toContainText('It sells teapots.');
  } finally {
    await server.stop();
  }
});
