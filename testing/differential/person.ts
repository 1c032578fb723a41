import type { TestRepository } from '../sandbox';
import type { Configuration } from './configuration';
import { stoppedIn, tryGit, unmergedPaths } from './plain-git';
import type { Scenario } from './scenario';

/** Types the message that was meant for this step. Where Git would keep its own comments, it deletes them. */
const editor = `typed=../typed-$(tail -n 1 .git/rebase-merge/done 2>/dev/null | cut -d ' ' -f 2)
if test -f "$typed"; then cp "$typed" "$1"
elif test "$DELETES_COMMENTS"; then
  LC_ALL=C sed '/-- >8 --/,$d' "$1" | git stripspace --strip-comments >../edited && cp ../edited "$1"
fi`;

/** Changes the steps, and keeps each branch's `update-ref` below the commits that are folded into its own. */
const todoEditor = `LC_ALL=C sed -f ../todo.sed "$1" | LC_ALL=C awk '
  /^u(pdate-ref)? / { held = held $0 "\\n"; next }
  /^(p|pick|reword|edit|l|label|t|reset|m|merge) / { printf "%s", held; held = "" }
  { print }
  END { printf "%s", held }' >../todo && cp ../todo "$1"`;

/** A plan keeps the lines of a message that only look like comments. With Git, that takes another character. */
function chooseCommentCharacter(
  project: TestRepository,
  { operation, typed }: Scenario,
  configuration: Configuration,
) {
  const hasNewName =
    configuration.has('core.commentString') && !/ 2\.(?:3\d|4[0-4])\./.test(project.git('version'));
  const isAuto = configuration.get('core.commentChar') === 'auto' && !hasNewName;
  if (operation.kind === 'commit' || (configuration.get('commit.cleanup') === 'strip' && !isAuto))
    return null;
  const base = operation.kind === 'rebase' ? operation.onto : '@{upstream}';
  const isReplayed = operation.kind === 'rebase' || operation.kind === 'sync';
  const messages = isReplayed ? project.git('log', '--format=%B', base ? `${base}..` : 'HEAD') : '';
  if ([messages, ...(typed?.values() ?? [])].some((text) => text.includes('; keep me'))) return '%';
  return isAuto ? '#' : null;
}

/** Someone who carries out a scenario with Git alone. */
export class Person {
  /** What Git printed when it last failed or stopped at a conflict. */
  lastOutput = '';
  readonly #env: Record<string, string>;

  constructor(
    private readonly project: TestRepository,
    private readonly scenario: Scenario,
    configuration: Configuration,
  ) {
    const encoding = configuration.has('i18n.commitEncoding') ? 'latin1' : 'utf8';
    for (const [name, text] of scenario.typed ?? [])
      project.write({ [`../typed-${name}`]: Buffer.from(`${text}\n`, encoding) });
    const cleanup = configuration.get('commit.cleanup');
    const character = chooseCommentCharacter(project, scenario, configuration);
    this.#env = {
      GIT_EDITOR: project.script('../editor', editor),
      GIT_SEQUENCE_EDITOR: project.script('../todo-editor', scenario.todoScript ? todoEditor : ''),
      ...(cleanup && cleanup !== 'strip' && { DELETES_COMMENTS: 'yes' }),
      ...(character && { GIT_CONFIG_PARAMETERS: `'core.commentChar=${character}'` }),
    };
    project.write({ '../todo.sed': scenario.todoScript ?? '' });
  }

  /** Skips the picks that would change nothing. Gives what Git printed if it failed without stopping. */
  #run(args: string[]): string | null {
    const failure = tryGit(this.project, args, this.#env);
    if (!failure) return null;
    this.lastOutput = failure;
    const { kind } = this.scenario.operation;
    const isPick = kind === 'cherry-pick' || kind === 'revert';
    if (
      isPick &&
      /nothing (?:added )?to commit|now empty/.test(failure) &&
      unmergedPaths(this.project).length === 0
    )
      return stoppedIn(this.project) || this.project.has('.git/sequencer')
        ? this.#run([kind, '--skip'])
        : null;
    return stoppedIn(this.project) ? null : failure;
  }

  start(): string | null {
    for (const args of this.scenario.commands) {
      const failure = this.#run(args);
      if (failure) return failure;
    }
    return null;
  }

  goOn(): string | null {
    return this.#run([stoppedIn(this.project) ?? '', '--continue']);
  }
}
