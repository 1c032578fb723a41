import type { Repository } from '../../core/git/repository';
import { requireSupportedGit } from '../../core/git/version';
import { ripgrepVersion } from '../../core/reader/search/ripgrep';
import { english, type Message, msg, verbatim } from '../../core/schemas/message';
import { Refusal } from '../../core/schemas/refusal';
import { readSettings, requireUndamagedSettings, settingsPath } from '../../core/settings/settings';
import { readTeamRules } from '../../core/settings/team-rules';
import { checkEndpoint, checkKeychain } from '../model/health';

interface Check {
  name: string;
  /** GitManager works without what is `missing`, but not with what has `failed`. */
  state: 'ok' | 'missing' | 'failed';
  message: string;
  hint?: string;
}

async function check(
  name: string,
  otherwise: Check['state'],
  run: () => Promise<Message | string>,
): Promise<Check> {
  try {
    return { name, state: 'ok', message: english(await run()) };
  } catch (error) {
    const { message, hint } = Refusal.from(error);
    return { name, state: otherwise, message, hint };
  }
}

async function checkGit(): Promise<Message> {
  return msg`Git ${(await requireSupportedGit()).text}`;
}

async function checkRepository(repository: Repository | null): Promise<Message> {
  if (!repository) return msg`The current folder is not in a repository.`;
  await readTeamRules(repository);
  return verbatim(repository.root);
}

async function checkTrust({ untrusted }: Repository): Promise<Message> {
  if (untrusted.length === 0) return msg`This repository names no program that awaits your trust.`;
  throw new Refusal(
    'untrusted',
    msg`This repository's configuration names programs that you have not allowed.`,
    msg`See them with "gitmanager trust".`,
  );
}

async function checkSettings(repository: Repository | null): Promise<Check> {
  const passes = (test: (repository: Repository | null) => unknown) => async () => {
    test(repository);
    return settingsPath(null);
  };
  const readable = await check('settings', 'failed', passes(readSettings));
  return readable.state === 'ok' ? check('settings', 'missing', passes(requireUndamagedSettings)) : readable;
}

export async function runChecks(findRepository: () => Promise<Repository | null>): Promise<Check[]> {
  const finding = findRepository();
  const repository = await finding.catch(() => null);
  return Promise.all([
    check('git', 'failed', checkGit),
    check('search', 'failed', ripgrepVersion),
    checkSettings(repository),
    check('repository', 'failed', () => finding.then(checkRepository)),
    ...(repository ? [check('trust', 'missing', () => checkTrust(repository))] : []),
    check('keyring', 'missing', checkKeychain),
    check('model', 'missing', () => checkEndpoint(repository)),
  ]);
}
