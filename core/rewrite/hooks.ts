import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { withScratchFolder } from '../git/files/scratch';
import type { WriteLock } from '../git/lock';
import { hooksFolder } from '../git/programs/hooks-folder';
import { hooksRunBy } from '../git/programs/run-by-commands';
import { type GitOptions, writeGit } from '../git/run';
import { requireSupportedGit } from '../git/version';
import type { RepositoryContext } from '../journal/repository-state';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';

/** A transaction's lock, with the state that its plan was rehearsed on and the options of its Git commands. */
export interface RewriteRun {
  lock: WriteLock;
  context: RepositoryContext;
  options: GitOptions;
}

const anyFailure = Array.from({ length: 255 }, (_, index) => index + 1);

export function hasHook({ repository, state }: RepositoryContext, event: string): boolean {
  return hooksRunBy(repository, state.config, ['rebase']).includes(event);
}

/** Lists the hooks that Git's rebase would run with each commit checked out, which a rewrite in memory cannot do. */
export function listHooksNeedingCheckout(
  { repository, state }: RepositoryContext,
  { rewords, merges }: Record<'rewords' | 'merges', boolean>,
): string[] {
  const events = [
    ...['post-checkout', 'prepare-commit-msg', 'post-commit'],
    ...(rewords ? ['pre-commit'] : []),
    ...(merges ? ['pre-merge-commit', 'post-merge'] : []),
  ];
  return hooksRunBy(repository, state.config, ['rebase']).filter((event) => events.includes(event));
}

/** Runs a hook that may stop the rewrite, if the repository has it. */
export async function runHook(
  { lock, context, options }: RewriteRun,
  event: string,
  args: readonly string[] = [],
) {
  if (!hasHook(context, event)) return;
  const command = ['hook', 'run', '--ignore-missing', event, '--', ...args];
  const { code, stderr } = await writeGit(lock, command, { ...options, expect: anyFailure });
  if (code === 0) return;
  throw new Refusal(
    'hook_failed',
    msg`The ${event} hook stopped the plan, so no commit was changed.`,
    msg`Fix the problem that the hook found, and try again.`,
    stderr.trim(),
  );
}

/** Tells the `post-rewrite` hook what each commit became. As in Git, its failure changes nothing. */
export async function runPostRewrite({ lock, context, options }: RewriteRun, input: string): Promise<void> {
  if (!hasHook(context, 'post-rewrite')) return;
  const told = { ...options, input, expect: anyFailure };
  if ((await requireSupportedGit()).atLeast(2, 40)) {
    await withScratchFolder(async (scratch) => {
      const file = join(scratch, 'rewritten');
      await writeFile(file, input);
      await writeGit(
        lock,
        ['hook', 'run', '--ignore-missing', `--to-stdin=${file}`, 'post-rewrite', '--', 'rebase'],
        told,
      );
    });
    return;
  }
  // Until then `git hook run` gives a hook no input. An alias runs it through Git's own shell, which does.
  const hook = join(hooksFolder(context.repository, context.state.config), 'post-rewrite');
  await writeGit(lock, ['hook-with-input', 'rebase'], {
    ...told,
    env: { ...options.env, GITMANAGER_HOOK: hook },
    config: { 'alias.hook-with-input': '!"$GITMANAGER_HOOK"' },
  });
}
