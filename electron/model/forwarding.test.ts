import { expect, onTestFinished, test } from 'vitest';
import { openRepository } from '../../core/settings/trust';
import { gitmanager } from '../../testing/command-line';
import { sandbox } from '../../testing/isolate';
import { ScriptedModel } from '../../testing/scripted-model';
import { ollama } from '../../testing/wires/ollama';
import { setConsent } from './consent';
import { writeChoice } from './endpoint';
import { assistantHost, modelStatusWithForwarding } from './host';

/** The remote host is only ever a text in the stand-in's answer. */
const remoteHost = 'https://models.example.test';

async function start() {
  const models = [{ name: 'own:latest' }, { name: 'alias:latest', remote_host: `${remoteHost}:443` }];
  const server = await new ScriptedModel({ ...ollama, models: { models } }).start();
  onTestFinished(() => server.stop());
  const project = sandbox.repository();
  const repository = await openRepository(project.root);
  const choose = (model: string) =>
    writeChoice(repository, { provider: 'ollama', baseUrl: server.url, model });
  return { server, project, repository, choose, url: `${server.url}/api` };
}

test.each([
  ['own', undefined],
  ['alias', remoteHost],
  ['large:120b-cloud', 'https://ollama.com'],
  ['large:cloud', 'https://ollama.com'],
])('%s runs at %s, and consent to the Ollama alone covers only a model of its own', async (model, host) => {
  const { repository, choose, url } = await start();
  choose(model);
  setConsent(repository, url, true);
  const { endpoint, consented } = await modelStatusWithForwarding(repository);
  expect([endpoint?.forwardsTo, consented]).toEqual([host, host === undefined]);
});

test('nothing goes to a remote model until the person has agreed to its host, which the question names', async () => {
  const { server, project, repository, choose, url } = await start();
  choose('alias');
  setConsent(repository, url, true);
  const send = () =>
    assistantHost(repository).fetch(`${url}/chat`, { body: '{}', signal: new AbortController().signal });
  await expect(send()).rejects.toMatchObject({
    code: 'consent_required',
    message: expect.stringContaining(remoteHost),
  });
  expect(server.requests.map(({ path, body }) => [path, body])).toEqual([['/api/tags', '']]);

  const allowed = await gitmanager(project, ['model', 'allow', '--yes']);
  expect(allowed.stdout).toContain(`Runs at   ${remoteHost}`);
  server.will({ text: 'Hello' });
  expect((await send()).ok).toBe(true);
  setConsent(repository, url, false);
  await expect(send()).rejects.toMatchObject({ code: 'consent_required' });
});
