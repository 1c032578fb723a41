import { onTestFinished } from 'vitest';
import { AnswerWriter } from '../core/assistant/answer';
import { Conversation } from '../core/assistant/conversation';
import { Ledger } from '../core/assistant/ledger';
import { inEnglish } from '../core/schemas/message';
import { Refusal } from '../core/schemas/refusal';
import { openRepository } from '../core/settings/trust';
import { assistantHost } from '../electron/model/host';
import { sandbox } from './isolate';
import { ScriptedModel } from './scripted-model';
import type { Wire } from './wires/wire';

/** A scripted model that lasts for the running unit test. */
export async function startModel(
  ...options: ConstructorParameters<typeof ScriptedModel>
): Promise<ScriptedModel> {
  const model = await new ScriptedModel(...options).start();
  onTestFinished(() => model.stop());
  return model;
}

export function smallProject() {
  const project = sandbox.repository();
  project.commit('Add the login service', {
    'README.md': '# Shop\n\nSells teapots.\n',
    'package.json': '{ "name": "shop" }\n',
    'src/auth.ts': 'export class LoginService {\n  check() {\n    return true;\n  }\n}\n',
  });
  return project;
}

/** A conversation about a small project, with real tools and a scripted model. */
export async function startConversation(wire?: Wire) {
  const project = smallProject();
  const model = await startModel(wire);
  Object.assign(process.env, model.env);
  const repository = await openRepository(project.root);
  const host = assistantHost(repository);
  const ledger = new Ledger();
  const conversation = new Conversation(host);
  const newWriter = () => new AnswerWriter(host, ledger);

  async function ask(
    text = 'Why?',
    { writer = newWriter(), signal = new AbortController().signal, fromSummary = false } = {},
  ) {
    const failure = await conversation
      .ask({ text, fromSummary }, writer, signal)
      .then(() => null, Refusal.from);
    return { ...inEnglish(writer.snapshot()), failure };
  }

  return { project, repository, model, host, ask, newWriter };
}
