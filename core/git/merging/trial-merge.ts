import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { indexInfo } from '../commands/index-state';
import { overrideWorkTree, withScratchFolder } from '../files/scratch';
import type { ConfigEntry } from '../formats/config-entry';
import { splitRecords } from '../formats/records';
import type { Repository } from '../repository';
import { gitFailure, readGit, readText } from '../run';
import { type MergedTree, takeConflicts } from './merge-tree';
import type { MergeMethod } from './method';

const pinned = {
  'core.sparseCheckout': 'true',
  'core.sparseCheckoutCone': 'false',
  'index.sparse': 'false',
  'core.splitIndex': 'false',
  'core.fsmonitor': 'false',
  'core.logAllRefUpdates': 'false',
  'rerere.enabled': 'false',
  'submodule.recurse': 'false',
  'user.name': 'GitManager',
  'user.email': 'rehearsal',
};

/** A setting that is included only for the real folder or branch would not reach the trial by itself. */
function mergeSettings({ untrusted }: Repository, config: readonly ConfigEntry[]): Record<string, string> {
  const wanted = config.filter(
    ({ key }) =>
      /^(?:merge\.|diff\.(?:algorithm|rename)|core\.(?:attributesfile|autocrlf|eol)$)/.test(key) &&
      !untrusted.some((program) => program.key === key),
  );
  return Object.fromEntries(wanted.map(({ key, value }) => [key, value]));
}

/** Lays out a linked working tree that the repository has no record of. Only attributes are checked out in it. */
function layOut({ commonDir }: Repository, gitDir: string, root: string, head: string): void {
  mkdirSync(root);
  mkdirSync(join(gitDir, 'info'), { recursive: true });
  if (existsSync(join(commonDir, 'reftable'))) mkdirSync(join(gitDir, 'reftable'));
  writeFileSync(join(gitDir, 'commondir'), `${commonDir}\n`);
  writeFileSync(join(gitDir, 'HEAD'), `${head}\n`);
  writeFileSync(join(gitDir, 'info/sparse-checkout'), '.gitattributes\n');
}

/**
 * Merges commits with `git merge` itself, in a temporary folder, for the methods that `git merge-tree` lacks. It adds
 * objects, and touches none of the user's refs or files. The tree has one of the sides of each conflict.
 */
export function trialMerge(
  repository: Repository,
  ours: string,
  theirs: readonly string[],
  { strategies, options, trialConfig }: MergeMethod,
  signal?: AbortSignal,
): Promise<MergedTree> {
  return withScratchFolder(async (scratch) => {
    const gitDir = join(scratch, 'git');
    const { folder, env } = overrideWorkTree({ ...repository, gitDir }, join(scratch, 'files'));
    layOut(repository, gitDir, folder.root, ours);
    const config = { ...mergeSettings(repository, trialConfig ?? []), ...pinned };
    const inTrial = { env: { ...env, GIT_LFS_SKIP_SMUDGE: '1' }, config, signal };
    await readGit(folder, ['update-ref', '--no-deref', 'HEAD', ours], inTrial);
    await readGit(folder, ['read-tree', '-m', '-u', ours], inTrial);
    const args = [
      ...['merge', '--no-commit', '--no-ff', '--no-autostash', '--no-verify-signatures', '--no-stat'],
      '--allow-unrelated-histories',
      ...strategies.map((name) => `--strategy=${name}`),
      ...options.map((option) => `--strategy-option=${option}`),
      ...theirs,
    ];
    const { code, stderr } = await readGit(folder, args, { ...inTrial, expect: [1] });
    const unmerged = await readGit(folder, ['ls-files', '--unmerged', '-z'], inTrial);
    const conflicts = takeConflicts(splitRecords(unmerged.stdout).values());
    if (code !== 0 && conflicts.size === 0) throw gitFailure('merge', stderr);
    const sides = new Map<string, string[]>();
    for (const [path, stages] of conflicts) sides.set(path, [`${stages.at(-1)?.slice(0, -1)}0`]);
    const input = indexInfo(repository, sides);
    if (input) await readGit(folder, ['update-index', '-z', '--index-info'], { ...inTrial, input });
    return { tree: await readText(folder, ['write-tree'], inTrial), clean: code === 0, conflicts };
  });
}
