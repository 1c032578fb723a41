import { spawnSync } from 'node:child_process';
import { existsSync, lstatSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const onWindows = process.platform === 'win32';
const underWine = onWindows && 'WINECONFIGDIR' in process.env;
const outerEnvironment = { ...process.env };

function canMakeLinks(): boolean {
  const folder = mkdtempSync(join(tmpdir(), 'gitmanager-link-'));
  try {
    symlinkSync('nowhere', join(folder, 'link'));
    return lstatSync(join(folder, 'link')).isSymbolicLink();
  } catch {
    return false;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function tellsCaseApart(): boolean {
  const folder = mkdtempSync(join(tmpdir(), 'gitmanager-case-'));
  const isSame = existsSync(folder.replace('-case-', '-CASE-'));
  rmSync(folder, { recursive: true });
  return !isSame;
}

const run = (program: string, ...args: string[]) => spawnSync(program, args, { env: outerEnvironment });

/** Git for Windows comes with each of these. Another build may not, and elsewhere a missing one fails its tests. */
function partOfGit(name: string, isThere: () => boolean) {
  return { isPresent: () => !onWindows || isThere(), reason: `This Git came without ${name}.` };
}

const features = {
  linux: { isPresent: () => process.platform === 'linux', reason: "It uses Linux's own programs or files." },
  posix: {
    isPresent: () => !onWindows,
    reason: 'It needs scripts to run as programs, POSIX commands or signals.',
  },
  modes: { isPresent: () => !onWindows, reason: 'Windows has no file modes.' },
  names: { isPresent: () => !onWindows, reason: 'Windows does not allow these file names.' },
  rawNames: {
    isPresent: () => process.platform === 'linux',
    reason: 'Only Linux has names that are not Unicode.',
  },
  letterCase: { isPresent: tellsCaseApart, reason: 'This disk ignores letter case.' },
  links: { isPresent: () => !onWindows || canMakeLinks(), reason: 'Symbolic links cannot be made here.' },
  noKeychain: {
    isPresent: () => process.platform === 'linux',
    reason: 'Only Linux can be without a keychain.',
  },
  birthTimes: { isPresent: () => !underWine, reason: 'Wine does not know when a file was made.' },
  deepWatching: { isPresent: () => !underWine, reason: 'Wine does not watch subfolders.' },
  movingOpenFolders: {
    isPresent: () => !onWindows,
    reason: 'Windows does not move a folder that is in use.',
  },
  gnuSed: { isPresent: () => process.platform !== 'darwin', reason: "It needs GNU's sed." },
  gitea: { isPresent: () => !onWindows, reason: 'The tests do not install Gitea on Windows.' },
  shell: partOfGit('a shell', () => run('git', '-c', 'alias.try=!: && :', 'try').status === 0),
  http: partOfGit('HTTP', () => /^remote-http\b/m.test(String(run('git', '--list-cmds=main').stdout))),
  iconv: partOfGit('iconv', () => {
    const input = 'Subject: =?ISO-8859-1?Q?=E9?=\n\n';
    const read = spawnSync('git', ['mailinfo', '/dev/null', '/dev/null'], { env: outerEnvironment, input });
    return String(read.stdout).includes('é');
  }),
  lfs: partOfGit('Git LFS', () => run('git', 'lfs', 'version').status === 0),
  ssh: partOfGit('OpenSSH', () => !run('ssh', '-V').error),
  openssl: partOfGit('OpenSSL', () => !run('openssl', 'version').error),
  tar: partOfGit('tar', () => !run('tar', '--version').error),
};
type Feature = keyof typeof features;

const known = new Map<Feature, boolean>();
let skipRunningTest = (_reason: string): void => {};

/** Each test runner says here how to skip the test that it is about to run. */
export function skipWith(skip: (reason: string) => void): void {
  skipRunningTest = skip;
}

export function has(feature: Feature): boolean {
  if (!known.has(feature)) known.set(feature, features[feature].isPresent());
  return known.get(feature) === true;
}

/** Skips the running test, with the reason, if this machine lacks a feature. Linux has them all. */
export function needs(feature: Feature): void {
  if (!has(feature)) skipRunningTest(features[feature].reason);
}

/** The mode that a writable file has after it was given this one. */
export function modeHere(mode: number): number {
  return has('modes') ? mode : 0o666;
}
