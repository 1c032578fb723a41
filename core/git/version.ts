import { tmpdir } from 'node:os';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import { readText } from './run';

export interface GitVersion {
  text: string;
  atLeast(major: number, minor: number): boolean;
}

let known: GitVersion | undefined;

export async function gitVersion(): Promise<GitVersion> {
  if (known) return known;
  const text = (await readText({ root: tmpdir(), untrusted: [] }, ['version'])).replace('git version ', '');
  const [ownMajor = 0, ownMinor = 0] = text.split('.').map(Number);
  known = { text, atLeast: (major, minor) => ownMajor > major || (ownMajor === major && ownMinor >= minor) };
  return known;
}

export async function requireSupportedGit(): Promise<GitVersion> {
  const version = await gitVersion();
  if (version.atLeast(2, 38)) return version;
  throw new Refusal('git_missing', msg`Git ${version.text} is too old.`, msg`Install Git 2.38 or later.`);
}
