import { realpathSync } from 'node:fs';
import type { Command } from 'commander';
import { type AssistantHost, consentRequired, requireEndpoint } from '../../../core/assistant/host';
import type { AssistantRequest } from '../../../core/assistant/jobs/job';
import { answerWithoutModel, prepareQuestion } from '../../../core/assistant/jobs/steps';
import type { ChangeSelection } from '../../../core/assistant/subject';
import { findMergeBase } from '../../../core/git/commands/merge-base';
import { resolveCommit } from '../../../core/git/commands/rev-parse';
import type { Repository } from '../../../core/git/repository';
import { withinRoot } from '../../../core/reader/paths';
import { english, msg } from '../../../core/schemas/message';
import { hasCode, Refusal } from '../../../core/schemas/refusal';
import { readSettings } from '../../../core/settings/settings';
import { assistantHost, modelStatus, modelStatusWithForwarding, requireEnabled } from '../../model/host';
import { invocation } from '../invocation';
import { askConsent } from './model-setup';
import { printAnswer } from './print-answer';

const withoutModelLabels = {
  explain: 'Written without a model, from Git and the code graph. It says what changed, not why.',
  question:
    'Written without a model: these are the best matches for the words of the question, not an answer. To connect a model, use Settings, or set GITMANAGER_BASE_URL and GITMANAGER_MODEL.',
};

async function askModel(repository: Repository, request: AssistantRequest, command: Command): Promise<void> {
  const status = await modelStatusWithForwarding(repository);
  const endpoint = requireEndpoint(status.endpoint);
  if (!status.consented) {
    await askConsent(repository, endpoint, command).catch((error) => {
      throw hasCode(error, 'not_allowed', 'cancelled') ? consentRequired(endpoint) : error;
    });
  }
  const { Conversation } = await import('../../../core/assistant/conversation');
  const host: AssistantHost = {
    ...assistantHost(repository),
    applyEditIfAllowed: async (id, signal) =>
      (await import('../edits/approve')).approveAssistantEdit(repository, id, command, signal),
  };
  await printAnswer(host, command, async (writer, signal) =>
    new Conversation(host).ask(await prepareQuestion(request, { host, writer, signal }), writer, signal),
  );
}

/** Answers with the model if one is connected and wanted, and otherwise from Git and the code graph. */
async function answer(repository: Repository, request: AssistantRequest, command: Command): Promise<void> {
  const wantsModel = command.opts().model && readSettings(repository)['assistant.enabled'];
  if (wantsModel && modelStatus(repository).endpoint) return askModel(repository, request, command);
  const host = assistantHost(repository);
  await printAnswer(
    host,
    command,
    (writer, signal) => answerWithoutModel(request, { host, writer, signal, translate: english }),
    withoutModelLabels[request.job ? 'explain' : 'question'],
  );
}

async function resolveChanges(repository: Repository, revision: string): Promise<ChangeSelection> {
  const [, left, dots, right] = /^(.*?)(\.\.\.?)(.*)$/.exec(revision) ?? [];
  if (!dots) return { kind: 'commit', id: await resolveCommit(repository, revision) };
  const start = await resolveCommit(repository, left || 'HEAD');
  const to = await resolveCommit(repository, right || 'HEAD');
  const from = dots === '...' ? await findMergeBase(repository, start, to) : start;
  if (from) return { kind: 'compare', from, to };
  throw new Refusal(
    'not_found',
    msg`The two ends of ${revision} share no history.`,
    msg`Use two dots to compare them directly.`,
  );
}

export async function ask(text: string, command: Command): Promise<void> {
  const repository = await invocation(command).repository();
  requireEnabled(repository);
  const folder = withinRoot(repository.root, realpathSync('.')) ?? '';
  await answer(repository, { text, folder }, command);
}

export async function explain(revision: string, command: Command): Promise<void> {
  const { staged = false, unstaged } = command.opts<Record<string, boolean | undefined>>();
  const repository = await invocation(command).repository();
  const subject: ChangeSelection =
    staged || unstaged ? { kind: 'working', staged } : await resolveChanges(repository, revision);
  await answer(
    repository,
    { text: 'Explain these changes.', subject, job: { kind: 'explain', changes: subject } },
    command,
  );
}
