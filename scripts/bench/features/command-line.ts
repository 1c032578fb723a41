import { execFileSync } from 'node:child_process';
import { launcher } from '../../../testing/command-line';
import type { TestRepository } from '../../../testing/sandbox';
import { ensureElectron } from '../../setup/electron.mjs';
import { type Figure, measureInTurns, type Options } from '../benchmark';
import { timeCommand, timeSuccess } from '../speed/time-command';
import { baselineOf, nameOf, prepareSamples, prepareToolCalls } from './samples';

const rounds = 3;

/** Times whole commands. Each baseline includes starting Node and then Electron's Node, as the launcher has to. */
export async function* runningCommands(
  project: TestRepository,
  { only = '' }: Options,
): AsyncGenerator<Figure> {
  const samples = prepareSamples(project);
  const { root, env } = project;
  const gitmanager = (...args: string[]) => timeSuccess(project, 'node', launcher, ...args);
  const runtimes = () =>
    timeCommand(project, 'node', '-e', '') +
    timeCommand(project, 'env', 'ELECTRON_RUN_AS_NODE=1', ensureElectron(), '-e', '');

  async function* row(name: string, ours: () => number, label: string, plain: () => number) {
    if (!new RegExp(only).test(name)) return;
    const times = await measureInTurns(rounds, ours, () => runtimes() + plain());
    yield { name: `Command line: ${name}`, baseline: `the runtimes${label && ` and ${label}`}`, ...times };
  }
  function reading(name: string, args: string[], plain?: string[]) {
    const { command, label } = baselineOf(plain ? { plain } : {});
    return row(
      name,
      () => gitmanager(...args),
      label,
      () => timeCommand(project, ...command),
    );
  }

  yield* row(
    '--version',
    () => gitmanager('--version'),
    '',
    () => 0,
  );
  for (const call of prepareToolCalls(project, samples))
    yield* reading(nameOf(call), ['tool', call.tool, JSON.stringify(call.args)], call.plain);
  yield* reading('explain --no-model', ['explain', '--no-model', 'HEAD~']);
  yield* reading('ask --no-model', ['ask', '--no-model', `where is ${samples.symbol.name} handled`]);
  yield* reading('overview', ['overview']);
  yield* reading('index, with nothing new', ['index']);

  const [branch, head] = [project.git('branch', '--show-current'), project.git('rev-parse', 'HEAD')];
  const putBack = (ms: number) => {
    project.git('switch', '--force-create', branch, head);
    return ms;
  };
  function approve(operation: object): number {
    const args = [launcher, 'tool', 'propose_plan', JSON.stringify({ operation })];
    const { id } = JSON.parse(execFileSync('node', args, { cwd: root, env }).toString());
    return gitmanager('plan', 'approve', id, '--yes');
  }
  const writes = [
    ['switch', { kind: 'switch', branch: samples.branch }, [samples.branch]],
    ['reset', { kind: 'reset', target: samples.branch, mode: 'hard' }, ['--hard', samples.branch]],
  ] as const;
  for (const [name, operation, args] of writes) {
    const plain = () => putBack(timeSuccess(project, 'git', name, ...args));
    yield* row(`approving a ${name}`, () => putBack(approve(operation)), `git ${name}`, plain);
    const undo = () => {
      approve(operation);
      return gitmanager('undo', '--yes');
    };
    yield* row(`undoing a ${name}`, undo, `git ${name}`, plain);
  }
  yield* reading('journal', ['journal'], ['git', 'reflog']);
}
