import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { z } from 'zod';
import { listIgnoredFiles, listWorkingFiles } from '../../git/commands/working-files';
import type { Repository } from '../../git/repository';
import { type Message, msg } from '../../schemas/message';
import { withinAny } from '../../schemas/paths';
import { Refusal } from '../../schemas/refusal';
import { type CheckCommand, checkKinds, type VerificationSetup } from '../../schemas/verification';
import { repositoryFolder } from '../../settings/home';
import { storedFile } from '../../settings/stored-file';
import { readTeamRules } from '../../settings/team-rules';
import { noVerificationRules, type VerificationRules } from '../../settings/verification-rules';
import { detectChecks } from './detect-checks';
import { reachedScripts } from './package-scripts';
import { findVirtualEnv, runsPython } from './virtual-env';

const installedPackages =
  /(?:^|\/)(?:node_modules|\.pnp\.[\w.]+|\.yarn(?:\/(?:cache|unplugged|install-state\.gz))?)$/;

function trustFile(repository: Repository) {
  return storedFile(join(repositoryFolder(repository), 'verification-trust.json'), {
    version: 1,
    schema: z.object({ fingerprints: z.array(z.string()) }),
    initial: { fingerprints: [] },
  });
}

function chooseChecks(
  { commands, hooks }: VerificationRules,
  proposed: readonly CheckCommand[],
): CheckCommand[] {
  return checkKinds.flatMap((kind) => {
    const named = kind === 'hook' ? hooks : kind in commands ? [commands[kind]] : null;
    if (!named) return proposed.filter((check) => check.kind === kind);
    return named.flatMap((command) =>
      command ? [{ kind, command, source: 'gitmanager.yaml', folder: '' }] : [],
    );
  });
}

function chooseLinks(
  root: string,
  ignored: readonly string[],
  virtualEnv: string | null,
  named?: VerificationRules['link'],
): string[] {
  const wanted = named ?? ignored.filter((path) => installedPackages.test(path));
  const isIgnored = withinAny(ignored);
  return [...new Set([...wanted, ...(virtualEnv ? [posix.normalize(virtualEnv)] : [])])].filter(
    (path) => isIgnored(path) && existsSync(join(root, path)),
  );
}

function notesOn(checks: readonly CheckCommand[], virtualEnv: string | null): Message[] {
  if (checks.length === 0) {
    return [
      msg`No command was found to verify an edit with. Name some under verification in gitmanager.yaml.`,
    ];
  }
  const notes = [];
  if (!checks.some(({ kind }) => kind === 'test')) notes.push(msg`No command runs this project's tests.`);
  if (!virtualEnv && checks.some(runsPython)) {
    notes.push(
      msg`No Python virtual environment was found, so the Python on the PATH is used. To name one, set VIRTUAL_ENV under verification.env in gitmanager.yaml.`,
    );
  }
  return notes;
}

/**
 * Works out how an edit would be verified in the current working tree. It runs none of the project's code.
 */
export async function readVerificationSetup(repository: Repository): Promise<VerificationSetup> {
  const { root } = repository;
  const [{ verification: rules = noVerificationRules }, ignored, files] = await Promise.all([
    readTeamRules(repository),
    listIgnoredFiles(repository, {}),
    listWorkingFiles(repository, {}),
  ]);
  const checks = chooseChecks(rules, detectChecks(root, ignored));
  const packages = files
    .filter((path) => posix.basename(path) === 'package.json' && !path.includes('node_modules/'))
    .map((path) => path.replace(/\/?package\.json$/, ''))
    .sort();
  const scripts = reachedScripts(root, checks, packages);
  const found = findVirtualEnv(root, rules.env.VIRTUAL_ENV, ignored);
  const virtualEnv = checks.length > 0 ? found : null;
  const links = checks.length > 0 ? chooseLinks(root, ignored, virtualEnv, rules.link) : [];
  const fingerprint = hash('sha256', JSON.stringify([checks, scripts, rules.env, rules.link]));
  return {
    checks,
    ...(rules.commands.related === '' && { skipsRelated: true }),
    scripts,
    env: rules.env,
    links,
    virtualEnv,
    notes: notesOn(checks, virtualEnv),
    fingerprint,
    trusted: checks.length === 0 || trustFile(repository).read().fingerprints.includes(fingerprint),
  };
}

/** Returns the surroundings for a command that the user typed. `gitmanager.yaml` has a say only once it is trusted. */
export async function readSetupForCommand(
  repository: Repository,
): Promise<Pick<VerificationSetup, 'env' | 'links' | 'virtualEnv'>> {
  const setup = await readVerificationSetup(repository);
  if (setup.trusted && setup.checks.length > 0) return setup;
  const ignored = await listIgnoredFiles(repository, {});
  const virtualEnv = findVirtualEnv(repository.root, undefined, ignored);
  return { env: {}, virtualEnv, links: chooseLinks(repository.root, ignored, virtualEnv) };
}

/** Reads the setup, and throws if it differs from the one that the user was shown. */
export async function readShownSetup(
  repository: Repository,
  fingerprint?: string,
): Promise<VerificationSetup> {
  const setup = await readVerificationSetup(repository);
  if (fingerprint === undefined || fingerprint === setup.fingerprint) return setup;
  throw new Refusal(
    'stale',
    msg`The verification commands have changed since they were shown.`,
    msg`Read them again, then decide.`,
  );
}

/**
 * Records that the user trusts these commands. This is separate from trust in Git's programs, so only edits
 * depend on it.
 */
export async function trustVerification(repository: Repository, fingerprint: string): Promise<void> {
  await readShownSetup(repository, fingerprint);
  trustFile(repository).update(({ fingerprints }) => ({
    fingerprints: [...new Set([...fingerprints, fingerprint])],
  }));
}
