import { createInterface } from 'node:readline/promises';
import type { Command } from 'commander';
import { requireEndpoint } from '../../../core/assistant/host';
import type { Repository } from '../../../core/git/repository';
import { msg } from '../../../core/schemas/message';
import type { Endpoint, KeySource } from '../../../core/schemas/model';
import { Refusal } from '../../../core/schemas/refusal';
import { setConsent } from '../../model/consent';
import { modelStatus } from '../../model/host';
import { findKey, removeKey, saveKey } from '../../model/keys';
import { invocation } from '../invocation';

const keySources: Record<KeySource, string> = {
  environment: 'from GITMANAGER_API_KEY',
  keychain: 'in the system keychain',
  memory: 'in memory',
  none: 'none',
};

/** The global settings name an endpoint too, so showing it and storing its key work in any folder. */
async function statusHere(command: Command) {
  const { endpoint, consented } = modelStatus(await invocation(command).repositoryIfAny());
  return { endpoint: requireEndpoint(endpoint), consented };
}

export async function askConsent(repository: Repository, { url, model }: Endpoint, command: Command) {
  await invocation(command).confirm(
    `Your questions, and the files, diffs and history that the assistant reads in ${repository.name}, ` +
      `will be sent to ${model} at ${url}.\nSecret files such as .env and private keys are never read.`,
    'Allow this from now on?',
  );
  setConsent(repository, url, true);
}

export async function show(command: Command): Promise<void> {
  const { endpoint, consented } = await statusHere(command);
  const { url, model } = endpoint;
  const { source } = await findKey(url);
  invocation(command).print({ url, model, key: source, consented }, () =>
    [
      `Endpoint  ${url}`,
      `Model     ${model}`,
      `Key       ${keySources[source]}`,
      `Consent   ${consented ? 'given' : 'not given'} for this repository`,
    ].join('\n'),
  );
}

export async function allow(command: Command): Promise<void> {
  const repository = await invocation(command).repository();
  await askConsent(repository, requireEndpoint(modelStatus(repository).endpoint), command);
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
  const { url } = (await statusHere(command)).endpoint;
  if (command.opts().remove) await removeKey(url);
  else await saveKey(url, await readSecret(`Key for ${url}: `));
  await show(command);
}
