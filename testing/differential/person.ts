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
const todoEditor = `sed -f ../todo.sed "$1" | awk '
  /^u(pdate-ref)? / { held = held $0 "\\n"; next }
  /^(p|pick|reword|edit|l|label|t|reset|m|merge) / { printf "%s", held; held = "" }
  { print }
  END { printf "%s", held }' >../todo && cp ../todo "$1"`;

/** Someone who carries out a scenario with Git alone. */
export class Person {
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
    const isRewriting = ['rebase', 'sync', 'cherry-pick'].includes(scenario.operation.kind);
    const isAuto = configuration.get('core.commentChar') === 'auto';
    this.#env = {
      GIT_EDITOR: project.script('../editor', editor),
      GIT_SEQUENCE_EDITOR: project.script('../todo-editor', scenario.todoScript ? todoEditor : ''),
      ...(cleanup && cleanup !== 'strip' && { DELETES_COMMENTS: 'yes' }),
      // A plan keeps the lines of a message that only look like comments. With Git, that takes another character.
      ...((cleanup === 'strip' ? isAuto : isRewriting || isAuto) && {
        GIT_CONFIG_PARAMETERS: "'core.commentChar=%'",
      }),
    };
    project.write({ '../todo.sed': scenario.todoScript ?? '' });
  }

  /** Skips the picks that would change nothing. Gives what Git printed if it failed without stopping. */
  #run(args: string[]): string | null {
    const failure = tryGit(this.project, args, this.#env);
    if (!failure) return null;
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
