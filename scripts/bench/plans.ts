import { strictEqual } from 'node:assert';
import { setTimeout as pause } from 'node:timers/promises';
import { stage } from '../../core/changes/actions';
import type { Repository } from '../../core/git/repository';
import { beginTransaction } from '../../core/journal/begin';
import { changedPaths, readRepositoryState } from '../../core/journal/repository-state';
import { removeEntry } from '../../core/journal/retention';
import { withJournal } from '../../core/journal/with-journal';
import { previewOperation } from '../../core/plans/queue';
import { verbatim } from '../../core/schemas/message';
import { openRepository } from '../../core/settings/trust';
import type { Sandbox, TestRepository } from '../../testing/sandbox';
import { type Figure, timeInTurns } from './benchmark';

const rebasedCommits = 50;
const dirtyFiles = 10;

function pathOf(file: number): string {
  return `package-${Math.floor(file / 1000)}/folder-${Math.floor(file / 100) % 10}/file-${file}.txt`;
}

/** Each commit of `feature` changes two files, and one of them is a file that `main` has changed too. */
async function buildProject(sandbox: Sandbox, fileCount: number): Promise<TestRepository> {
  const data = (text: string) => `data ${text.length}\n${text}\n`;
  const text = (top: string, bottom: string) => `${top}\n${'middle\n'.repeat(10)}${bottom}\n`;
  const change = (file: number, content: string) => `M 100644 inline ${pathOf(file)}\n${data(content)}`;
  const commit = (branch: string, changes: string[], from = '') =>
    `commit refs/heads/${branch}\ncommitter T <t@example.test> 1700000000 +0000\n${data(branch)}${from}${changes.join('')}\n`;
  const everyFile = Array.from({ length: fileCount }, (_, file) => `M 100644 :1 ${pathOf(file)}\n`);
  const spread = (step: number) => 1 + Math.floor((step * (fileCount - 1)) / rebasedCommits);
  const script = [
    `blob\nmark :1\n${data(text('top', 'bottom'))}`,
    commit('main', everyFile),
    ...Array.from({ length: rebasedCommits }, (_, step) =>
      commit(
        'feature',
        [change(0, text('top', `step ${step}`)), change(spread(step), text('top', 'feature'))],
        step === 0 ? 'from refs/heads/main\n' : '',
      ),
    ),
    commit('main', [change(0, text('main', 'bottom'))]),
  ];
  const project = sandbox.repository();
  project.gitBytes(['fast-import', '--quiet'], script.join(''));
  project.git('checkout', '--quiet', '--force', 'feature');
  // Git reads in full any file that is as new as the index, which would slow the baseline down.
  await pause(1100);
  project.git('status');
  return project;
}

async function timeRebase(project: TestRepository, repository: Repository, rounds: number) {
  const tip = project.git('rev-parse', 'HEAD');
  let predicted: string | null = null;
  const rehearse = async () => {
    predicted = (await previewOperation(repository, { kind: 'rebase', onto: 'main' })).preview.resultTree;
  };
  const goBack = () => {
    strictEqual(predicted, project.git('rev-parse', 'HEAD^{tree}'));
    project.git('reset', '--hard', tip);
    project.git('prune', '--expire=now');
  };
  const times = await timeInTurns(
    rounds,
    { run: rehearse },
    { run: () => project.git('rebase', 'main'), reset: goBack },
  );
  return { ...times, baseline: 'git rebase' };
}

/** All that a plan does before it changes anything: look, copy, pack, check again, and write the journal entry. */
function snapshot(repository: Repository) {
  return withJournal(repository, async (lock) => {
    const state = await readRepositoryState(repository, undefined, 'all');
    const files = changedPaths(state);
    strictEqual(files.length, dirtyFiles);
    const { entry } = await beginTransaction(
      lock,
      {
        ...{ kind: 'plan', summary: verbatim('Benchmark'), state, commands: ['rebase'] },
        refs: new Map([['refs/heads/feature', state.refs.get('refs/heads/main')]]),
        files,
        staged: files,
      },
      state,
    );
    removeEntry(repository, entry);
  });
}

export async function* plansOnLargeTree(sandbox: Sandbox): AsyncGenerator<Figure> {
  const project = await buildProject(sandbox, 100_000);
  const repository = await openRepository(project.root);
  yield {
    name: 'Rehearsing a 50-commit rebase, 100,000 files',
    ...(await timeRebase(project, repository, 3)),
    limit: 1,
  };

  const paths = Array.from({ length: dirtyFiles }, (_, index) => pathOf(index * 9000 + 7));
  const edit = () =>
    project.write(Object.fromEntries(paths.map((path) => [path, `${path} ${performance.now()}\n`])));
  edit().git('add', '--', ...paths.slice(0, 3));
  const times = await timeInTurns(
    15,
    { run: () => snapshot(repository), reset: edit },
    { run: () => project.git('--no-optional-locks', 'status') },
  );
  yield { name: 'Snapshot, 100,000 files with 10 dirty', ...times, baseline: 'git status', limit: 2 };

  const [path = ''] = paths;
  const staging = await timeInTurns(
    9,
    { run: () => stage(repository, { paths: [path] }), reset: edit },
    { run: () => [project.git('status'), project.git('add', '--', path)], reset: edit },
  );
  yield { name: 'Staging a file as an entry, 100,000 files', ...staging, baseline: 'git status and git add' };
}

export async function* plansOnSmallTree(sandbox: Sandbox): AsyncGenerator<Figure> {
  const project = await buildProject(sandbox, 2500);
  const times = await timeRebase(project, await openRepository(project.root), 7);
  yield { name: 'Rehearsing a 50-commit rebase, 2,500 files', ...times, limit: 1 };
}
