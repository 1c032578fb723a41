import { createInterface } from 'node:readline/promises';
import type { Command } from 'commander';
import { requireEndpoint } from '../../../core/assistant/host';
import type { Repository } from '../../../core/git/repository';
import { english, msg } from '../../../core/schemas/message';
import type { Endpoint, KeySource } from '../../../core/schemas/model';
import { type Preset, presets } from '../../../core/schemas/providers';
import { Refusal } from '../../../core/schemas/refusal';
import { guard } from '../../../core/settings/guard';
import { refuseLoosening } from '../../../core/settings/window-only';
import { setConsent } from '../../model/consent';
import { asSettings, hasOwnChoice, requireDestination, writeChoice } from '../../model/endpoint';
import { listModels, testConnection } from '../../model/health';
import { modelStatus, modelStatusWithForwarding } from '../../model/host';
import { findKey, removeKey, saveKey } from '../../model/keys';
import { invocation } from '../invocation';

const keySourceTexts: Record<KeySource, string> = {
  environment: 'from GITMANAGER_API_KEY',
  keychain: 'in the system keychain',
  memory: 'in memory',
  none: 'none',
};

const scopeTexts = {
  environment: 'the environment',
  repository: "this repository's settings",
  global: 'the global settings',
};

/** The global settings name an endpoint too, so most of these commands work in any folder. */
async function repositoryHere(command: Command): Promise<Repository | null> {
  return command.opts().global ? null : invocation(command).repositoryIfAny();
}

export async function askConsent(
  repository: Repository,
  { url, model, forwardsTo }: Endpoint,
  command: Command,
) {
  guard('trust', 'command', repository);
  await invocation(command).confirm(
    `Your questions, and the files, diffs and history that the assistant reads in ${repository.name}, ` +
      `will be sent to ${model} at ${url}${forwardsTo ? `, which passes them on to ${forwardsTo}` : ''}.\n` +
      `Secret files such as .env and private keys are never read.`,
    'Allow this from now on?',
  );
  setConsent(repository, url, true, forwardsTo);
}

export async function show(command: Command): Promise<void> {
  const repository = await repositoryHere(command);
  const { consented } = await modelStatusWithForwarding(repository);
  const { provider, url, model, forwardsTo, fromEnvironment } = requireDestination(repository).endpoint;
  const scope = repository && hasOwnChoice(repository) ? 'repository' : 'global';
  const chosenIn = fromEnvironment ? 'environment' : scope;
  const { source } = await findKey(url);
  invocation(command).print({ provider, url, model, forwardsTo, chosenIn, key: source, consented }, () =>
    [
      `Provider  ${provider}, from ${scopeTexts[chosenIn]}`,
      `Endpoint  ${url}`,
      `Model     ${model || 'none yet; see "gitmanager model list"'}`,
      ...(forwardsTo ? [`Runs at   ${forwardsTo}`] : []),
      `Key       ${keySourceTexts[source]}`,
      `Consent   ${consented ? 'given' : 'not given'} for this repository`,
    ].join('\n'),
  );
}

export async function use(preset: Preset, model: string, command: Command): Promise<void> {
  const { global, url } = command.opts<{ global?: boolean; url?: string }>();
  const { provider, baseUrl } = presets[preset];
  const repository = global ? null : await invocation(command).repository();
  const choice = { provider, baseUrl: url ?? baseUrl, model };
  refuseLoosening(repository, asSettings(choice));
  writeChoice(repository, choice);
  await show(command);
}

export async function reset(command: Command): Promise<void> {
  const repository = await invocation(command).repository();
  refuseLoosening(repository, asSettings(null));
  writeChoice(repository, null);
  invocation(command).print(
    { chosenIn: 'global' },
    () => `${repository.name} now follows the global settings.`,
  );
}

export async function list(command: Command): Promise<void> {
  const models = await listModels(await repositoryHere(command));
  invocation(command).print({ models }, () => models.join('\n'));
}

export async function test(command: Command): Promise<void> {
  const { print, cancelOnSignal } = invocation(command);
  const result = await testConnection(await repositoryHere(command), cancelOnSignal());
  print(result, () => english(result.message));
  if (!result.callsTools) process.exitCode = 1;
}

export async function allow(command: Command): Promise<void> {
  const repository = await invocation(command).repository();
  await askConsent(
    repository,
    requireEndpoint((await modelStatusWithForwarding(repository)).endpoint),
    command,
  );
  await show(command);
}

export async function revoke(command: Command): Promise<void> {
  const repository = await invocation(command).repository();
  setConsent(repository, requireEndpoint(modelStatus(repository).endpoint).url, false);
  await show(command);
}

/** With no output stream, a terminal does not echo what is typed. */
async function readSecret(prompt: string): Promise<string> {
  const { isTTY } = process.stdin;
  if (isTTY) process.stderr.write(prompt);
  const input = createInterface({ input: process.stdin, terminal: isTTY });
  try {
    for await (const line of input) return line;
  } finally {
    input.close();
    if (isTTY) process.stderr.write('\n');
  }
  throw new Refusal('invalid_argument', msg`No key was given.`, msg`Type it, or pipe it to standard input.`);
}

export async function storeKey(command: Command): Promise<void> {
  const { url } = requireDestination(await repositoryHere(command)).endpoint;
  if (command.opts().remove) await removeKey(url);
  else await saveKey(url, await readSecret(`Key for ${url}: `));
  await show(command);
}
