import { join } from 'node:path';
import type { Repository } from '../../git/repository';
import { type Message, msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import type {
  CheckResult,
  VerificationProgress,
  VerificationReport,
  VerificationSetup,
} from '../../schemas/verification';
import { checkEnvironment } from './environment';
import { falsePassRisks } from './false-pass';
import { changesCheckScript, withTrustedScripts } from './package-scripts';
import { writePythonRedirect } from './python-redirect';
import { planChecks } from './related-tests';
import type { CheckWorkspace } from './run-check';
import { blocksEdit, runChecks } from './run-checks';
import { type FileWrite, makeScratchCopy } from './scratch-copy';
import { withVerificationFolder } from './scratch-folder';
import { readShownSetup } from './setup';

export interface VerifyOptions {
  changes: readonly FileWrite[];
  /** Test files to run before the whole suite. */
  relatedTests: readonly string[];
  /** The time limit for each check. */
  timeLimitMs: number;
  /** The fingerprint of the setup that the user was shown. */
  fingerprint?: string | undefined;
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: VerificationProgress) => void) | undefined;
}

export function conclude(
  checks: CheckResult[],
  risks: readonly Message[],
  notes: readonly Message[],
): VerificationReport {
  if (checks.some(blocksEdit)) return { outcome: 'failed', checks, notes: [...risks, ...notes] };
  // The related tests are ignored here, because the whole suite has run them again.
  const having = (state: CheckResult['state']) =>
    checks.filter((check) => check.state === state && check.kind !== 'related').map(({ command }) => command);
  const doubts = [
    ...risks,
    ...having('unavailable').map(
      (command) => msg`${command} could not run, because a program that it needs is missing.`,
    ),
  ];
  const old = having('failed-before').map(
    (command) =>
      msg`${command} fails without the edit too. Its output shows no new failure, but the old one may hide some.`,
  );
  const outcome = doubts.length > 0 ? 'unverified' : old.length > 0 ? 'failed-before' : 'passed';
  return { outcome, checks, notes: [...doubts, ...old, ...notes] };
}

export function requireTrusted(setup: VerificationSetup): VerificationSetup {
  if (setup.trusted) return setup;
  throw new Refusal(
    'untrusted',
    msg`You have not trusted the commands that verify an edit here.`,
    msg`Review them on the edit's card, or with "gitmanager trust".`,
  );
}

function deletedBy(applied: readonly FileWrite[]): string[] {
  return applied.flatMap(({ path, bytes }) => (bytes ? [] : [path]));
}

/** Makes a scratch copy with these changes, under `name` in the run's folder, and the environment for it. */
export async function prepareWorkspace(
  repository: Repository,
  setup: VerificationSetup,
  name: string,
  applied: readonly FileWrite[],
  run: Omit<CheckWorkspace, 'copy' | 'env'>,
): Promise<CheckWorkspace> {
  const roots = { original: repository.root, copy: join(run.folder, name, repository.name) };
  const python = join(run.folder, `${name}-python`);
  await makeScratchCopy(repository, roots, { changes: applied, links: setup.links, signal: run.signal });
  await writePythonRedirect(python, roots, deletedBy(applied));
  return { ...run, copy: roots.copy, env: await checkEnvironment(setup, roots, python) };
}

/** Runs the trusted checks on a copy of the working tree with these changes. The repository is only read. */
export async function verifyEdit(
  repository: Repository,
  options: VerifyOptions,
): Promise<VerificationReport> {
  const { root } = repository;
  const { timeLimitMs, signal, onProgress } = options;
  const setup = requireTrusted(await readShownSetup(repository, options.fingerprint));
  const changes = options.changes.map((change) => withTrustedScripts(root, change));
  const tests = options.relatedTests.filter((path) => !deletedBy(changes).includes(path));
  const planned = planChecks(root, setup.checks, setup.skipsRelated ? [] : tests);
  if (planned.length === 0) return { outcome: 'unverified', checks: [], notes: setup.notes };

  const checks = await withVerificationFolder((folder) => {
    const prepare = (name: string, applied: readonly FileWrite[]) =>
      prepareWorkspace(repository, setup, name, applied, { folder, timeLimitMs, signal });
    return runChecks(
      planned,
      { edited: () => prepare('1', changes), unedited: () => prepare('0', []) },
      onProgress,
    );
  });
  const untried = options.changes
    .filter((change) => changesCheckScript(root, setup, change))
    .map(
      ({ path }) =>
        msg`The edit changes the scripts in ${path}. The checks ran the ones that you trusted instead.`,
    );
  const changed = changes.map(({ path }) => path);
  return conclude(checks, [...untried, ...falsePassRisks(root, setup, changed)], setup.notes);
}
