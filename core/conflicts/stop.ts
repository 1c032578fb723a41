import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { listRefs } from '../git/commands/for-each-ref';
import { readCommit } from '../git/commands/log';
import { findCommit } from '../git/commands/rev-parse';
import { findStoppedOperation } from '../git/commands/stopped-operation';
import type { Repository } from '../git/repository';
import { readText } from '../git/run';
import type { Side, Stop } from '../schemas/conflict';
import { type GitOperation, type Ref, shortId } from '../schemas/git';
import { listStages } from './stages';

const appliesACommit = /^(?:pick|p|reword|r|edit|e|squash|s|fixup|f|merge|m|revert) /;

const incomingRefs: Partial<Record<GitOperation, string[]>> = {
  rebase: ['MERGE_HEAD', 'REBASE_HEAD'],
  merge: ['MERGE_HEAD'],
  'cherry-pick': ['CHERRY_PICK_HEAD'],
  revert: ['REVERT_HEAD'],
};

/** Reads the lines of the first of these state files that exists. Git has no command that reports them. */
async function stateLines({ gitDir }: Repository, ...names: string[]): Promise<string[]> {
  for (const name of names) {
    const text = await readFile(join(gitDir, name), 'utf8').catch(() => null);
    if (text !== null) return text.split(/\r?\n/).filter((line) => line !== '' && !line.startsWith('#'));
  }
  return [];
}

async function countCommits(repository: Repository, todo: string): Promise<number> {
  return (await stateLines(repository, todo)).filter((line) => appliesACommit.test(line)).length;
}

async function readProgress(repository: Repository): Promise<Stop['progress']> {
  const [next] = await stateLines(repository, 'rebase-apply/next');
  if (next) return { step: Number(next), total: Number(await stateLines(repository, 'rebase-apply/last')) };

  const done = await countCommits(repository, 'rebase-merge/done');
  if (done > 0)
    return { step: done, total: done + (await countCommits(repository, 'rebase-merge/git-rebase-todo')) };

  const [start] = await stateLines(repository, 'sequencer/head');
  const startId = start && (await findCommit(repository, start));
  if (!startId) return null;
  const made = Number(await readText(repository, ['rev-list', '--count', `${startId}..HEAD`], { paths: [] }));
  return { step: made + 1, total: made + (await countCommits(repository, 'sequencer/todo')) };
}

async function sideAt(repository: Repository, id: string | null, branch: string | undefined): Promise<Side> {
  return {
    branch: branch ?? null,
    commit: id ? { id, subject: (await readCommit(repository, id)).subject } : null,
  };
}

function nameAt(refs: readonly Ref[], id: string | null | undefined): string | undefined {
  const here = refs.filter(({ commit }) => commit === id);
  return (here.find(({ kind }) => kind === 'branch') ?? here[0])?.name;
}

/** The id of the commit that a rebase goes onto. */
export async function readOnto(repository: Repository): Promise<string | undefined> {
  return (await stateLines(repository, 'rebase-merge/onto', 'rebase-apply/onto'))[0];
}

/** Names the two sides that Git is combining. In a rebase, "ours" is the branch being rebased onto. */
export async function readSides(
  repository: Repository,
  operation: GitOperation | null,
): Promise<Pick<Stop, 'ours' | 'theirs' | 'onto'>> {
  const candidates = (operation && incomingRefs[operation]) ?? [];
  const [refs, head, ...incoming] = await Promise.all([
    listRefs(repository),
    ...['HEAD', ...candidates].map((name) => findCommit(repository, name)),
  ]);
  const theirs = incoming.find(Boolean) ?? null;
  const onto = await readOnto(repository);
  const [rebased] = await stateLines(repository, 'rebase-merge/head-name', 'rebase-apply/head-name');
  const [ourName, theirName] =
    operation === 'rebase'
      ? [
          nameAt(
            refs.filter(({ fullName }) => fullName !== rebased),
            onto,
          ),
          refs.find(({ fullName }) => fullName === rebased)?.name,
        ]
      : [
          refs.find(({ current }) => current)?.name,
          operation === 'revert' ? undefined : nameAt(refs, theirs),
        ];
  // A rebase from the root goes onto an empty commit that Git makes for the purpose.
  const [placeholder] = await stateLines(repository, 'rebase-merge/squash-onto');
  return {
    onto: operation === 'rebase' && onto && onto !== placeholder ? (ourName ?? shortId(onto)) : null,
    ours: await sideAt(repository, head ?? null, ourName),
    theirs: await sideAt(repository, theirs, theirName),
  };
}

/** Lists the staged files that have gained an opening or closing conflict marker since `base`. */
async function listStagedWithMarkers(
  repository: Repository,
  base: string,
  signal?: AbortSignal,
): Promise<string[]> {
  const changed = [
    'diff-index',
    '--cached',
    '--name-only',
    '-z',
    '--no-textconv',
    '--diff-filter=AM',
    '-G^(<{7,}|>{7,})( |$)',
  ];
  const paths = (await readText(repository, [...changed, base], { signal, paths: [] }))
    .split('\0')
    .filter(Boolean);
  if (paths.length === 0) return [];
  // `-G` also finds a file from which markers were removed.
  const holding = ['grep', '--cached', '-lzE', '--no-color', '--no-textconv', '^(<{7,}|>{7,})( |$)'];
  const found = await readText(repository, holding, { signal, paths: paths.slice(0, 200), expect: [1] });
  return found.split('\0').filter(Boolean);
}

/** Describes where Git has stopped. Returns `null` if nothing is in progress and nothing conflicts. */
export async function readStop(repository: Repository, signal?: AbortSignal): Promise<Stop | null> {
  const [operation, stages] = await Promise.all([
    findStoppedOperation(repository),
    listStages(repository, signal),
  ]);
  if (!operation && stages.size === 0) return null;
  const sides = await readSides(repository, operation);
  const lastCommand = (await stateLines(repository, 'rebase-merge/done')).at(-1) ?? '';
  const stoppedToAmend =
    (await stateLines(repository, 'rebase-merge/amend')).length > 0 && /^e(?:dit)? /.test(lastCommand);
  const withMarkers = await listStagedWithMarkers(
    repository,
    sides.ours.commit?.id ?? repository.emptyTree,
    signal,
  );
  return {
    operation,
    isPause: stages.size === 0 && (stoppedToAmend || /^b(?:reak)?$/.test(lastCommand)),
    progress: await readProgress(repository),
    ...sides,
    conflicts: [...stages.keys()],
    withMarkers: withMarkers.filter((path) => !stages.has(path)),
  };
}
