import { existsSync, lstatSync } from 'node:fs';
import { expect, test } from 'vitest';
import { has } from '../../testing/needs';
import { filesOf, pruneEverything, stateOf } from '../../testing/plans';
import { runRandomAction } from '../../testing/random-action';
import {
  addHooks,
  addUnusualFiles,
  addUnusualWork,
  inLinkedWorktree,
  randomRepository,
} from '../../testing/random-hazards';
import { randomOperation, randomRewrite } from '../../testing/random-operation';
import { Dice, growHistory, scatterWork, seeds } from '../../testing/random-project';
import type { TestRepository } from '../../testing/sandbox';
import { duringGit } from '../../testing/second-writer';
import type { Repository } from '../git/repository';
import { approvePlan } from '../plans/approve';
import { getPlan, proposePlan } from '../plans/queue';
import { resumePlan } from '../plans/resume';
import type { Plan } from '../schemas/plan';
import { hasCode } from '../schemas/refusal';
import { openRepository } from '../settings/trust';
import { listSnapshotFiles, readSnapshotFile } from './snapshot-files';
import { readJournal } from './timeline';
import { undo } from './undo';

const notApplicable = ['not_found', 'invalid_argument', 'invalid_state', 'conflict'];

async function proposeSome(
  project: TestRepository,
  repository: Repository,
  dice: Dice,
  choose: typeof randomOperation,
): Promise<Plan> {
  for (;;) {
    try {
      return await proposePlan(repository, { operation: choose(project, dice), origin: 'cli' });
    } catch (error) {
      if (!hasCode(error, ...notApplicable)) throw error;
    }
  }
}

/** A person, or an agent, who saves files and commits in a terminal at the worst moments. */
class SecondWriter {
  readonly saves: string[] = [];
  readonly commits: string[] = [];

  constructor(
    private readonly project: TestRepository,
    private readonly dice: Dice,
  ) {}

  act = () => {
    const { project, dice } = this;
    const path = dice.pick(['a.txt', 'b.txt', 'new.txt', 'fresh.txt']);
    const stats = lstatSync(project.path(path), { throwIfNoEntry: false });
    const words = `saved meanwhile ${this.saves.length}.`;
    if (!stats || stats.isFile()) {
      project.write({ [path]: `${stats ? project.read(path) : ''}${words}\n` });
      this.saves.push(words);
    }
    if (dice.oneIn(2) || project.git('ls-files', '--unmerged')) return;
    const hasState = (name: string) =>
      existsSync(project.git('rev-parse', '--path-format=absolute', '--git-path', name));
    if (!hasState('rebase-merge') && ['MERGE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD'].some(hasState)) {
      // A commit in a terminal concludes a merge or a pick, which the plumbing below would leave half done.
      project.git('-c', 'core.hooksPath=/dev/null', 'commit', '--allow-empty', '--message', 'in a terminal');
      this.commits.push(project.git('rev-parse', 'HEAD'));
      return;
    }
    const tree = project.git('rev-parse', 'HEAD^{tree}');
    const commit = project.git(
      'commit-tree',
      '-p',
      'HEAD',
      '-m',
      `from a terminal ${this.commits.length}`,
      tree,
    );
    project.git(
      '-c',
      'core.hooksPath=/dev/null',
      'update-ref',
      '-m',
      'commit: from a terminal',
      'HEAD',
      commit,
    );
    this.commits.push(commit);
  };
}

/** `mayFail` where a hook or a second writer can get in Git's way. */
async function runToItsEnd(
  project: TestRepository,
  repository: Repository,
  dice: Dice,
  { id, commands, editsInPlace, preview }: Plan,
  mayFail: boolean,
  writer?: SecondWriter,
) {
  const attempt = (work: Promise<Plan>) =>
    work.catch((error) => {
      // Git's own hard reset refuses when a file that is marked as unchanged has a file in place of its folder.
      if (commands[0]?.startsWith('git reset --hard') && error.output?.includes('not uptodate')) return null;
      if (!mayFail || !hasCode(error, 'hook_failed', 'git_failed', 'stale', 'invalid_state', 'conflict'))
        throw error;
      return null;
    });
  const moment = dice.pick([
    // A rewrite in memory starts no `git rebase`.
    editsInPlace && preview.conflicts.length === 0 ? 'var' : (commands.at(-1)?.split(/\s/)[1] ?? 'diff-tree'),
    'pack-objects',
    'checkout-index',
  ]);
  const approve = () => attempt(approvePlan(repository, id));
  // On Windows no script can stand in for Git, so the writer acts only while the plan is paused.
  await (writer && has('posix') ? duringGit(project, moment, approve, writer.act) : approve());

  let isStuck = false;
  for (
    let plan = await getPlan(repository, id);
    plan.state === 'paused';
    plan = await getPlan(repository, id)
  ) {
    const canSkip = commands[0]?.startsWith('git merge') === false;
    const action = isStuck
      ? 'abort'
      : dice.pick(['abort', 'continue', canSkip ? 'skip' : 'continue'] as const);
    if (action === 'continue')
      project.gitBytes(
        ['update-index', '--add', '--remove', '-z', '--stdin'],
        plan.stop?.paths.map((path) => `${path}\0`).join(''),
      );
    if (dice.oneIn(2)) writer?.act();
    const resuming = resumePlan(repository, id, action);
    isStuck = !(await (isStuck ? resuming : attempt(resuming)));
  }
}

function linesOnDisk(project: TestRepository): string[] {
  return Object.keys(filesOf(project)).flatMap((path) =>
    lstatSync(project.path(path)).isFile() ? project.read(path).split(/\r?\n/) : [],
  );
}

/** Every line that the disk, Git or the journal can still give. */
async function linesWithinReach(project: TestRepository, repository: Repository): Promise<Set<string>> {
  const patches = [
    project.git('log', '--all', '--patch', '--text', '-m', '--format='),
    project.git('diff', '--cached', '--text'),
    ...project
      .git('stash', 'list', '--format=%H')
      .split('\n')
      .filter(Boolean)
      .map((id) => project.git('log', '--patch', '--text', '-m', '--format=', id)),
  ];
  const lines = [
    ...linesOnDisk(project),
    ...patches
      .join('\n')
      .split(/\r?\n/)
      .map((line) => line.slice(1)),
  ];
  for (const { id } of (await readJournal(repository)).entries) {
    for (const { path } of await listSnapshotFiles(repository, id))
      lines.push(...String(await readSnapshotFile(repository, id, path)).split(/\r?\n/));
  }
  return new Set(lines.map((line) => line.replace(/\r$/, '')));
}

function folderMode(project: TestRepository) {
  const stats = lstatSync(project.path('src'), { throwIfNoEntry: false });
  return stats?.isDirectory() && stats.mode;
}

test.each([
  ...seeds(16, [121, 228, 768, 791, 797, 985, 1755, 1867]).map((seed) => ['plans', seed] as const),
  ...seeds(6, [2103]).map((seed) => ['rewrites', seed] as const),
])('random %s lose no byte: seed %i', async (sort, seed) => {
  const dice = new Dice(seed);
  const shared = randomRepository(dice);
  growHistory(shared, dice);
  const project = dice.oneIn(5) ? inLinkedWorktree(shared) : shared;
  addUnusualFiles(project, shared, dice);
  scatterWork(project, dice);
  addUnusualWork(project, dice);
  const [start, mode, lines] = [stateOf(project), folderMode(project), linesOnDisk(project)];
  const hasHooks = dice.oneIn(3);
  if (hasHooks) addHooks(shared, dice);
  const writer = dice.oneIn(3) ? new SecondWriter(project, dice) : undefined;
  const repository = await openRepository(project.root);

  const ran: unknown[] = [];
  for (let left = 1 + dice.below(3); left > 0; left--) {
    const plan = await proposeSome(
      project,
      repository,
      dice,
      sort === 'plans' ? randomOperation : randomRewrite,
    );
    const earlier = writer?.commits.length;
    ran.push(plan.operation);
    await runToItsEnd(project, repository, dice, plan, hasHooks || writer !== undefined, writer);
    const reached = project.git('rev-list', 'HEAD', '--branches');
    expect(
      writer?.commits.slice(earlier).filter((id) => !reached.includes(id)) ?? [],
      JSON.stringify(ran),
    ).toEqual([]);
  }
  // These have dice of their own, so that a seed which once failed still makes the same plans.
  const actionDice = new Dice(-seed);
  for (let left = writer ? 0 : actionDice.below(4); left > 0; left--) {
    try {
      ran.push(await runRandomAction(project, repository, actionDice));
    } catch (error) {
      if (!hasCode(error, ...notApplicable)) throw error;
    }
  }
  const story = JSON.stringify({ ran, hasHooks, saves: writer?.saves });
  if (dice.oneIn(3)) pruneEverything(project);

  const standing = (await readJournal(repository)).entries.filter(({ undoable }) => undoable);
  const hasWritten = writer !== undefined && writer.saves.length + writer.commits.length > 0;
  if (standing.length > 0 && (hasWritten || dice.oneIn(2)))
    await undo(repository, { kind: 'go-back', entry: standing.at(-1)?.id });
  else for (const _ of standing) await undo(repository, { kind: 'undo' });

  expect(project.git('fsck', '--full', '--no-dangling')).toBe('');
  if (!hasWritten) return expect([stateOf(project), folderMode(project)], story).toEqual([start, mode]);
  // A hook that overwrites a save before anything has seen it would do so under plain Git too.
  const [kept, saves] = [await linesWithinReach(project, repository), hasHooks ? [] : writer.saves];
  const text = [...kept].join('\n');
  expect(
    [
      lines.filter((line) => !kept.has(line) && !text.includes(line)),
      saves.filter((words) => !text.includes(words)),
    ],
    story,
  ).toEqual([[], []]);
});
