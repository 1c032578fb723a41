import type { WriteLock } from '../git/lock';
import { type GitOptions, writeGit } from '../git/run';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import type { Rehearsal } from './rehearsal';

const mostPathsShown = 20;

/** Pinned so that Git does what was rehearsed, and stays out of submodules, which no snapshot covers. */
const pinnedConfig = {
  'submodule.recurse': 'false',
};

export async function runGit(lock: WriteLock, args: readonly string[], options: GitOptions) {
  try {
    await writeGit(lock, args, { ...options, config: { ...pinnedConfig, ...options.config } });
  } catch (error) {
    const { output } = Refusal.from(error);
    // Under `rerere.autoUpdate` Git stops at a conflict, and yet leaves nothing unmerged that would show it.
    if (/^Staged '.*' using previous resolution\.$/m.test(output ?? '')) return;
    const path = /^error: unable to read sha1 file of (.+) \(\w+\)$/m.exec(output ?? '')?.[1];
    if (path === undefined) throw error;
    throw new Refusal(
      'not_found',
      msg`This clone lacks the content of ${path}.`,
      msg`Fetch, then try again.`,
      output,
    );
  }
}

/** A command as it would be typed. */
export function commandText(args: readonly string[], paths: readonly string[] = []): string {
  const quoted = (word: string) =>
    /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
  const words = [...args, ...(paths.length > 0 ? ['--', ...paths.slice(0, mostPathsShown)] : [])].map(quoted);
  const rest = paths.length > mostPathsShown ? [`… +${paths.length - mostPathsShown}`] : [];
  return ['git', ...words, ...rest].join(' ');
}

/** For an operation that is one Git command. */
export function singleCommand(args: readonly string[]): Pick<Rehearsal, 'commands' | 'run'> {
  return { commands: [commandText(args)], run: (lock, options) => runGit(lock, args, options) };
}
