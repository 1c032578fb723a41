import { parseArgs } from 'node:util';
import { configFlag, configValue } from '../../git/formats/config-entry';
import { findMergeMethod, type MergeMethod } from '../../git/merging/method';
import type { RepositoryState } from '../../journal/repository-state';
import { type Message, msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import { headLabel } from '../rehearsal';

export type FastForward = '--ff' | '--no-ff' | '--ff-only';

/** How the configuration makes `git merge` behave on the current branch. */
export interface MergeSettings {
  method: MergeMethod;
  /** The setting that chose the strategy. */
  strategyKey: string;
  /** The name of the branch's `mergeOptions` setting. */
  optionsKey: string;
  fastForward: FastForward;
  commits: boolean;
  allowsUnrelated: boolean;
  verifiesSignatures: boolean;
}

const optionsWithValues = {
  strategy: { type: 'string', short: 's' },
  'strategy-option': { type: 'string', short: 'X' },
  message: { type: 'string', short: 'm' },
  file: { type: 'string', short: 'F' },
  cleanup: { type: 'string' },
  'into-name': { type: 'string' },
} as const;

/** Options that change neither the resulting tree nor the parents, so the rehearsal can ignore them. */
const harmlessOption =
  /^(?:[neqvS]|(?:no-)?(?:message|file|cleanup|into-name|stat|summary|compact-summary|log|edit|rerere-autoupdate|verbose|quiet|progress|gpg-sign|autostash|overwrite-ignore|signoff|verify))$/;
const switchOption = /^(no-)?(commit|squash|allow-unrelated-histories|verify-signatures)$/;

/** Splits at white space, with quotes and backslashes as in a shell. */
function splitWords(text: string): string[] {
  const words = text.match(/(?:[^\s'"\\]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")+/gs) ?? [];
  return words.map((word) =>
    word.replace(
      /\\(.)|'([^']*)'|"((?:[^"\\]|\\.)*)"/gs,
      (_, escaped?: string, single?: string, double?: string) =>
        escaped ?? single ?? double?.replace(/\\(.)/gs, '$1') ?? '',
    ),
  );
}

function unsupported(key: string, option: string): Refusal {
  return new Refusal(
    'invalid_state',
    msg`${key} has ${option}, which a plan cannot rehearse.`,
    msg`Merge in a terminal, or take the option out of that setting. If it is abbreviated, spell it out.`,
  );
}

function readOptions(key: string, text: string) {
  // The key of `-S<key>` would be read as more options.
  const args = splitWords(text).map((word) => word.replace(/^-S.*/s, '-S'));
  const { tokens } = parseArgs({ args, options: optionsWithValues, strict: false, tokens: true });
  const [strategies, options]: [string[], string[]] = [[], []];
  const switches = new Map<string, boolean>();
  let fastForward: FastForward | undefined;
  for (const { name, rawName, value = '' } of tokens.filter((token) => token.kind === 'option')) {
    const [, negation, switched] = switchOption.exec(name) ?? [];
    if (name === 'strategy') strategies.push(value);
    else if (name === 'strategy-option') options.push(value);
    else if (name === 'ff' || name === 'no-ff' || name === 'ff-only') fastForward = `--${name}`;
    else if (switched) switches.set(switched, !negation);
    else if (!harmlessOption.test(name)) throw unsupported(key, rawName);
  }
  if (switches.get('squash')) throw unsupported(key, '--squash');
  return { strategies, options, switches, fastForward };
}

function listedStrategies(value: string | undefined): string[] {
  return value?.split(' ').filter(Boolean) ?? [];
}

export async function readMergeSettings(state: RepositoryState): Promise<MergeSettings> {
  const { config } = state;
  const optionsKey = `branch.${headLabel(state)}.mergeOptions`;
  const own = readOptions(optionsKey, configValue(config, `branch.${headLabel(state)}.mergeoptions`) ?? '');
  const hasOwnStrategy = own.strategies.length > 0;
  const strategies = hasOwnStrategy ? own.strategies : listedStrategies(configValue(config, 'pull.twohead'));
  const allowed = configFlag(config, 'merge.ff') === false ? '--no-ff' : '--ff';
  return {
    method: await findMergeMethod(config, strategies, own.options),
    strategyKey: hasOwnStrategy ? optionsKey : 'pull.twohead',
    optionsKey,
    fastForward: own.fastForward ?? (configValue(config, 'merge.ff') === 'only' ? '--ff-only' : allowed),
    commits: own.switches.get('commit') ?? true,
    allowsUnrelated: own.switches.get('allow-unrelated-histories') ?? false,
    verifiesSignatures:
      own.switches.get('verify-signatures') ?? configFlag(config, 'merge.verifysignatures') ?? false,
  };
}

/**
 * Rebase and cherry-pick use the first strategy of the first `pull.twohead`. A revert uses only `ort` or
 * `recursive`.
 */
export function readPickMethod({ config }: RepositoryState, kind: 'pick' | 'revert'): Promise<MergeMethod> {
  const [strategy = 'ort'] = listedStrategies(config.find(({ key }) => key === 'pull.twohead')?.value);
  return findMergeMethod(config, [kind === 'revert' && strategy !== 'ort' ? 'recursive' : strategy]);
}

export function oursWarning(): Message {
  return msg`pull.twohead chooses the strategy ours, so Git takes none of the changes of the commits that it replays.`;
}
