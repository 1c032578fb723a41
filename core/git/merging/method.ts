import { msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import { type ConfigEntry, configValue } from '../formats/config-entry';
import { isCustomStrategy } from '../programs/write-settings';
import { requireSupportedGit } from '../version';

/** How Git combines two sides. */
export interface MergeMethod {
  /** As given to `--strategy`. Git tries each in turn. */
  strategies: readonly string[];
  /** As given to `--strategy-option`. */
  options: readonly string[];
  /** Set if `git merge-tree` would give another result than `git merge`. It holds the configuration to merge with. */
  trialConfig: readonly ConfigEntry[] | null;
}

export const defaultMethod: MergeMethod = { strategies: ['ort'], options: [], trialConfig: null };

/** `git merge-tree` did not read these until Git 2.41. */
const coreSettings = ['core.attributesfile', 'core.usereplacerefs', 'core.bigfilethreshold'];

export function keepsOnlyOurs({ strategies }: MergeMethod): boolean {
  return strategies[0] === 'ours';
}

/** The method that this Git uses under this configuration, when it is given these strategies and options. */
export async function findMergeMethod(
  config: readonly ConfigEntry[],
  given: readonly string[],
  givenOptions: readonly string[] = [],
): Promise<MergeMethod> {
  const custom = given.find(isCustomStrategy);
  if (custom !== undefined) {
    throw new Refusal(
      'invalid_state',
      msg`Your Git configuration chooses the merge strategy ${custom}, a program that cannot be rehearsed.`,
      msg`Run the command in a terminal, or take the strategy out of pull.twohead and the branch's mergeOptions.`,
    );
  }
  const git = await requireSupportedGit();
  const strategies = given.length > 0 ? given : defaultMethod.strategies;
  const isOrt = strategies.every((name) => name === 'ort');
  // From 2.47 on every merge obeys `diff.algorithm`, except that of `git merge-tree`.
  const algorithm = isOrt && git.atLeast(2, 47) && configValue(config, 'diff.algorithm');
  const options = [...(algorithm ? [`diff-algorithm=${algorithm}`] : []), ...givenOptions];
  const needsTrial =
    !isOrt ||
    (options.length > 0 && !git.atLeast(2, 43)) ||
    (!git.atLeast(2, 41) && config.some(({ key }) => coreSettings.includes(key))) ||
    // Renormalizing reads attributes and line ends through an index and a working tree.
    options.includes('renormalize') ||
    configValue(config, 'merge.renormalize') !== undefined;
  return { strategies, options, trialConfig: needsTrial ? config : null };
}
