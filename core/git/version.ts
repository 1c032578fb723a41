import { tmpdir } from 'node:os';
import { msg } from '../schemas/message';
import { hasCode } from '../schemas/refusal';
import { needsGit } from './missing';
import { readText } from './run';

interface GitVersion {
  text: string;
  atLeast(major: number, minor: number): boolean;
}

let known: Promise<GitVersion> | undefined;

async function askVersion(): Promise<GitVersion> {
  const output = await readText({ root: tmpdir(), untrusted: [] }, ['version']).catch((error) => {
    // Until its developer tools are installed, macOS has a `git` that only offers them.
    throw hasCode(error, 'git_failed') ? needsGit(msg`Git could not be started: ${error.reason}`) : error;
  });
  const text = output.replace('git version ', '');
  const [ownMajor = 0, ownMinor = 0] = text.split('.').map(Number);
  const atLeast = (major: number, minor: number) =>
    ownMajor > major || (ownMajor === major && ownMinor >= minor);
  if (!atLeast(2, 38)) throw needsGit(msg`Git ${text} is too old.`);
  return { text, atLeast };
}

/** Gives Git's version, or refuses if Git is missing, broken or too old. Only a success is cached. */
export function requireSupportedGit(): Promise<GitVersion> {
  known ??= askVersion().catch((error) => {
    known = undefined;
    throw error;
  });
  return known;
}
