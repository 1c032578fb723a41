import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { expect, onTestFinished } from 'vitest';
import { sandbox } from '../isolate';
import { answerCue, recitingModel } from './reciting-model';

const PATH = process.env.GITMANAGER_TEST_SERVERS;
export const recitedAnswer = 'Recited.';

export type Call = [name: string, args: object];

/** The two templates write the same format, with a tool call as JSON between tags. */
const jinjaTemplate = `{%- if tools %}<|im_start|>system
{% for tool in tools %}{{ tool | tojson }}
{% endfor %}<|im_end|>
{% endif %}
{%- for message in messages %}<|im_start|>{{ message.role }}
{{ message.content or '' }}
{%- for call in message.tool_calls or [] %}<tool_call>
{"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }}}
</tool_call>{% endfor %}<|im_end|>
{% endfor %}
{%- if add_generation_prompt %}<|im_start|>assistant
{% if messages[-1].role == 'tool' %}${answerCue}{% endif %}{% endif %}`;

/** Like Mistral's templates, it raises an error if the user speaks straight after a tool. */
export const alternatingTemplate = `{%- for message in messages %}
{%- if message.role == 'user' and not loop.first and messages[loop.index0 - 1].role == 'tool' %}
{{- raise_exception('User and assistant roles must alternate.') }}{% endif %}{% endfor %}
${jinjaTemplate}`;

const goTemplate = `{{ if .Tools }}<|im_start|>system
{{ range .Tools }}{{ json . }}
{{ end }}<|im_end|>
{{ end }}{{ $last := "" }}{{ range .Messages }}{{ $last = .Role }}<|im_start|>{{ .Role }}
{{ .Content }}{{ if .ToolCalls }}{{ range .ToolCalls }}<tool_call>
{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}
</tool_call>{{ end }}{{ end }}<|im_end|>
{{ end }}<|im_start|>assistant
{{ if eq $last "tool" }}${answerCue}{{ end }}`;

function writeModel(calls: Call[], template = jinjaTemplate) {
  const texts = calls.map(
    ([name, args]) => `<tool_call>\n{"name": "${name}", "arguments": ${JSON.stringify(args)}}\n</tool_call>`,
  );
  return sandbox.folder('model').write({ 'model.gguf': recitingModel(texts, recitedAnswer, template) });
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Runs a server until the test ends. Returns a function that gives what it has printed. */
async function serve(command: string, args: string[], env: NodeJS.ProcessEnv, readyUrl: string) {
  const server = spawn(command, args, { env });
  const closed = once(server, 'close');
  let log = '';
  for (const output of [server.stdout, server.stderr]) output.on('data', (text) => (log += text));
  onTestFinished(async () => {
    server.kill();
    await closed;
  });
  const isReady = () =>
    fetch(readyUrl).then(
      ({ ok }) => ok,
      () => false,
    );
  await expect.poll(async () => server.exitCode !== null || isReady(), { timeout: 120_000 }).toBe(true);
  expect(server.exitCode, log).toBeNull();
  return () => log;
}

export async function startLlamaServer(calls: Call[], flags: string[] = [], template?: string) {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const model = writeModel(calls, template).path('model.gguf');
  const args = ['-m', model, '--host', '127.0.0.1', '--port', `${port}`, '--offline', '-np', '1', '-t', '1'];
  const log = await serve('llama-server', [...args, ...flags], { HOME: sandbox.home, PATH }, `${url}/health`);
  return { url, log, env: { GITMANAGER_BASE_URL: `${url}/v1`, GITMANAGER_MODEL: 'reciting' } };
}

export async function startOllama(calls: Call[]) {
  const url = `http://127.0.0.1:${await freePort()}`;
  const env = { HOME: sandbox.home, PATH, OLLAMA_HOST: url, OLLAMA_NO_CLOUD: '1' };
  await serve('ollama', ['serve'], env, url);
  const folder = writeModel(calls);
  /** Creates the model anew, with these lines in its Modelfile. */
  function create(lines: string): void {
    folder.write({ Modelfile: `FROM model.gguf\nPARAMETER num_thread 1\n${lines}\n` });
    execFileSync('ollama', ['create', 'reciting'], { cwd: folder.root, env, stdio: 'pipe' });
  }
  create(`TEMPLATE """${goTemplate}"""`);
  return {
    url,
    create,
    env: { GITMANAGER_PROVIDER: 'ollama', GITMANAGER_BASE_URL: `${url}/api`, GITMANAGER_MODEL: 'reciting' },
  };
}
