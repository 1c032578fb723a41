import { listWorkingFiles } from '../git/commands/working-files';
import type { Repository } from '../git/repository';
import { maskSecrets } from '../reader/masking/masking';
import { projectPath } from '../reader/paths';
import { loadPolicy } from '../reader/policy/policy';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import type { CheckRequest, ChecksPreview, ChecksReport, VerificationSetup } from '../schemas/verification';
import { type Caller, guard } from '../settings/guard';
import { readSettings } from '../settings/settings';
import { requireEditsEnabled } from './guardrails';
import { failureLog } from './report';
import { planChecks } from './verify/related-tests';
import { runChecks, waiting } from './verify/run-checks';
import { withVerificationFolder } from './verify/scratch-folder';
import { readShownSetup } from './verify/setup';
import { prepareWorkspace, requireTrusted, type VerifyOptions } from './verify/verify';

function requireAllowed(repository: Repository): void {
  requireEditsEnabled(repository);
  if (readSettings(repository)['sharing.content']) return;
  throw new Refusal(
    'sharing_disabled',
    msg`Sharing content is off, so the log of a check cannot be sent.`,
    msg`The user can turn sharing on in Settings.`,
  );
}

/** The model names these, and they become a command's arguments. So each must be a file that it may read. */
async function requireTestFiles(repository: Repository, given: readonly string[]): Promise<string[]> {
  if (given.length === 0) return [];
  const [{ withholds }, files] = await Promise.all([
    loadPolicy(repository, []),
    listWorkingFiles(repository, {}),
  ]);
  const paths = given.map((path) => projectPath(path));
  const unknown = paths.find((path) => !files.includes(path) || withholds(path));
  if (unknown === undefined) return paths;
  throw new Refusal(
    'not_found',
    msg`There is no test file ${unknown}.`,
    msg`Give whole paths from the root, or none.`,
  );
}

/** Chooses among the project's commands. If its runner cannot be given files, the whole suite runs. */
async function chooseChecks(
  repository: Repository,
  setup: VerificationSetup,
  { kind, tests = [] }: CheckRequest,
) {
  const all = planChecks(repository.root, setup.checks, await requireTestFiles(repository, tests));
  const related = all.filter((check) => check.kind === 'related');
  const wanted = kind ?? (tests.length > 0 ? 'test' : undefined);
  if (wanted === 'test' && related.length > 0) return related;
  const chosen = all.filter((check) => !wanted || check.kind === wanted);
  if (chosen.length > 0) return chosen;
  throw new Refusal(
    'not_found',
    msg`This project has no such check.`,
    msg`The user can name one under verification in gitmanager.yaml.`,
  );
}

/** Works out what a request would run, and runs nothing. It refuses if the person could not agree to it. */
export async function previewChecks(
  repository: Repository,
  request: CheckRequest,
  caller: Caller,
): Promise<ChecksPreview> {
  guard('approve', caller, repository);
  requireAllowed(repository);
  const setup = await readShownSetup(repository);
  return { setup, checks: (await chooseChecks(repository, setup, request)).map(waiting) };
}

/** Runs trusted checks on a copy of the working tree, once a person has agreed. The report is for the model. */
export async function runRequestedChecks(
  repository: Repository,
  request: CheckRequest,
  { fingerprint, signal, onProgress }: Pick<VerifyOptions, 'signal' | 'onProgress'> & { fingerprint: string },
): Promise<ChecksReport> {
  requireAllowed(repository);
  const setup = requireTrusted(await readShownSetup(repository, fingerprint));
  const planned = await chooseChecks(repository, setup, request);
  const timeLimitMs = readSettings(repository)['edits.timeLimitSeconds'] * 1000;
  const checks = await withVerificationFolder((folder) => {
    const edited = () => prepareWorkspace(repository, setup, '0', [], { folder, timeLimitMs, signal });
    return runChecks(planned, { edited }, onProgress);
  });
  // The checks may have taken minutes, and sharing may have been turned off meanwhile.
  requireAllowed(repository);
  const failed = checks.filter(({ state }) => state !== 'passed');
  return {
    checks: checks.map(({ command, folder, state, exitCode }) => ({
      command: maskSecrets(command, 'code'),
      folder,
      state,
      exitCode,
    })),
    log: await failureLog(repository, setup, failed, signal),
  };
}
