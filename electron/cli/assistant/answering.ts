import type { Command } from 'commander';
import type { Question } from '../../../core/assistant/conversation';
import { explainFromGit } from '../../../core/assistant/explain/from-git';
import { consentRequired, requireEndpoint } from '../../../core/assistant/host';
import type { Changes } from '../../../core/assistant/subject';
import { mergeBase } from '../../../core/git/merge-base';
import type { Repository } from '../../../core/git/repository';
import { resolveCommit } from '../../../core/git/rev-parse';
import { msg } from '../../../core/schemas/message';
import { hasCode, Refusal } from '../../../core/schemas/refusal';
import { readSettings } from '../../../core/settings/settings';
import { assistantHost, modelStatus, requireEnabled } from '../../model/host';
import { invocation } from '../invocation';
import { askConsent } from './model-setup';
import { printAnswer } from './print-answer';

async function askModel(repository: Repository, question: Question, command: Command): Promise<void> {
  requireEnabled(repository);
  const status = modelStatus(repository);
  const endpoint = requireEndpoint(status.endpoint);
  if (!status.consented) {
    await askConsent(repository, endpoint, command).catch((error) => {
      throw hasCode(error, 'not_allowed', 'cancelled') ? consentRequired(endpoint) : error;
    });
  }
  const { Conversation } = await import('../../../core/assistant/conversation');
  const host = assistantHost(repository);
  await printAnswer(host, command, (writer, signal) => new Conversation(host).ask(question, writer, signal));
}

async function resolveChanges(repository: Repository, revision: string): Promise<Changes> {
  const [, left, dots, right] = /^(.*?)(\.\.\.?)(.*)$/.exec(revision) ?? [];
  if (!dots) return { kind: 'commit', id: await resolveCommit(repository, revision) };
  const start = await resolveCommit(repository, left || 'HEAD');
  const to = await resolveCommit(repository, right || 'HEAD');
  const from = dots === '...' ? await mergeBase(repository, start, to) : start;
  if (from) return { kind: 'compare', from, to };
  throw new Refusal(
    'not_found',
    msg`The two ends of ${revision} share no history.`,
    msg`Use two dots to compare them directly.`,
  );
}

export async function ask(text: string, command: Command): Promise<void> {
  await askModel(await invocation(command).repository(), { text }, command);
}

export async function explain(revision: string, command: Command): Promise<void> {
  const { staged = false, unstaged, model } = command.opts<Record<string, boolean | undefined>>();
  const repository = await invocation(command).repository();
  const subject: Changes =
    staged || unstaged ? { kind: 'working', staged } : await resolveChanges(repository, revision);
  if (model && readSettings(repository)['assistant.enabled'] && modelStatus(repository).endpoint) {
    return askModel(repository, { text: 'Explain these changes.', subject }, command);
  }
  await printAnswer(assistantHost(repository), command, (writer, signal) =>
    explainFromGit(subject, { writer, signal, translate: (message) => message }),
  );
}
