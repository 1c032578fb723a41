import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { sandbox } from '../../../testing/isolate';
import { twentyLines } from '../../../testing/lines';
import { needs } from '../../../testing/needs';
import {
  filesOf,
  makeDirty,
  propose,
  run,
  runUntilPause,
  stateOf,
  subjects,
  undoLast,
} from '../../../testing/plans';
import type { TestRepository } from '../../../testing/sandbox';
import { tool } from '../../../testing/tools';
import { openRepository } from '../../settings/trust';
import { resumePlan } from '../resume';

/** On `feature`, three commits above `main`. The first and the last change `shared.txt`. */
function threeCommits() {
  const project = sandbox.repository();
  project.commit('base', { 'shared.txt': twentyLines(), 'notes.txt': 'notes\n' });
  project.git('switch', '--quiet', '--create', 'feature');
  const one = project.commit('one', {
    'shared.txt': twentyLines({ 2: 'one', 18: 'one too' }),
    'one.txt': '1\n',
  });
  const two = project.commit('two', { 'two.txt': '2\n' });
  const three = project.commit('three', {
    'shared.txt': twentyLines({ 2: 'one', 10: 'three', 18: 'one too' }),
  });
  return { project, one, two, three };
}

function stampsOf(project: TestRepository) {
  return Object.keys(filesOf(project)).map((path) => {
    const { ino, ctimeNs } = statSync(project.path(path), { bigint: true });
    return `${path} ${ino} ${ctimeNs}`;
  });
}

const changedBy = (project: TestRepository, rev: string) =>
  project.git('show', '--format=', '--name-only', rev);
const resume = async (project: TestRepository, { id }: { id: string }, action: 'continue' | 'abort') =>
  resumePlan(await openRepository(project.root), id, action);

describe('a rewrite in memory', () => {
  test('touches no file that stays the same, and keeps uncommitted work as it is', async () => {
    const { project, one, two, three } = threeCommits();
    makeDirty(project);
    const [before, stamps, status] = [stateOf(project), stampsOf(project), project.git('status', '--short')];
    await run(project, { kind: 'amend', commit: one, message: 'first' });
    await run(project, {
      kind: 'rebase',
      onto: 'main',
      steps: [
        { commit: 'HEAD', action: 'pick' },
        { commit: 'HEAD~', action: 'fixup' },
      ],
    });
    expect(subjects(project)).toEqual(['three', 'first', 'base']);
    expect([stampsOf(project), project.git('status', '--short')]).toEqual([stamps, status]);
    await undoLast(project);
    await undoLast(project);
    expect(stateOf(project)).toEqual(before);

    await run(project, { kind: 'rebase', onto: 'main', steps: [{ commit: two, action: 'drop' }] });
    expect(stampsOf(project)).toEqual(stamps.filter((stamp) => !stamp.startsWith('two.txt')));
    expect(project.git('rev-parse', 'ORIG_HEAD')).toBe(three);
  });

  test('runs the hooks that need no checkout, signs, and copies notes and authors', async () => {
    needs('ssh');
    const { project, two, three } = threeCommits();
    const key = join(sandbox.root, 'key');
    execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key]);
    const settings = {
      'commit.gpgSign': 'true',
      'gpg.format': 'ssh',
      'user.signingKey': key,
      'notes.rewriteRef': 'refs/notes/commits',
      'user.name': 'Someone Else',
    };
    for (const [name, value] of Object.entries(settings)) project.git('config', name, value);
    project.git('notes', 'add', '--message=reviewed', three);
    project.script(
      '.git/hooks/commit-msg',
      'grep -q refused "$1" && exit 1; printf "\\nChange-Id: 7\\n" >>"$1"',
    );
    for (const hook of ['pre-rebase', 'post-rewrite'])
      project.script(`.git/hooks/${hook}`, `{ echo "${hook} $*"; cat; } >>../hooks.log`);
    const kept = () => project.git('log', '--format=%an %ae %ad %T %N');
    const [before, stamps] = [kept(), stampsOf(project)];

    await expect(run(project, { kind: 'amend', commit: two, message: 'refused' })).rejects.toMatchObject({
      code: 'hook_failed',
    });
    expect(project.git('rev-parse', 'HEAD')).toBe(three);
    project.write({ '../hooks.log': '' });
    await run(project, { kind: 'amend', commit: two, message: '#2 second  \n\n\nWhy' });
    const [newThree, newTwo, base] = project.git('rev-list', 'HEAD').split('\n');
    expect(project.git('log', '-1', '--format=%B', 'HEAD~').trim()).toBe('#2 second\n\nWhy\n\nChange-Id: 7');
    expect(project.read('../hooks.log')).toBe(
      `pre-rebase ${base}\npost-rewrite rebase\n${two} ${newTwo}\n${three} ${newThree}\n`,
    );
    for (const id of ['HEAD', 'HEAD~'])
      expect(project.git('cat-file', 'commit', id)).toContain('gpgsig -----BEGIN SSH');
    expect([kept(), stampsOf(project)]).toEqual([before, stamps]);
  });

  test('rewords below a merge without meeting its conflict again', async () => {
    const { project, one } = threeCommits();
    project.git('switch', '--quiet', '--create', 'side', one);
    project.commit('side', { 'two.txt': 'other\n' });
    project.git('switch', '--quiet', 'feature');
    project.git('merge', '--quiet', '-Xours', '--message=merge', 'side');
    const trees = project.git('log', '--topo-order', '--format=%T');
    await run(project, { kind: 'amend', commit: one, message: 'first' });
    expect(project.git('log', '--topo-order', '--format=%T')).toBe(trees);
    expect(subjects(project, 'side')).toEqual(['side', 'first', 'base']);
    await expect(propose(project, { kind: 'split', commit: 'HEAD' })).rejects.toThrow('is a merge');
  });
});

/** A `post-commit` hook makes Git check out each commit, so these run both ways. */
describe.each(['in memory', 'by Git'])('%s', (way) => {
  function setUp() {
    const history = threeCommits();
    if (way === 'by Git') history.project.script('.git/hooks/post-commit', 'true');
    return history;
  }

  test('a merge is reworded, and keeps its parents, its author and its own changes', async () => {
    const { project } = setUp();
    project.git('switch', '--quiet', '--create', 'side', 'main');
    project.commit('side', { 'one.txt': 'side\n' });
    project.git('switch', '--quiet', 'feature');
    project.git('merge', '--quiet', '--no-commit', '--strategy=ours', 'side');
    project.commit('merged', { 'one.txt': 'both\n' });
    project.commit('after', { 'after.txt': 'after\n' });
    const shape = () => [project.git('log', '-1', '--format=%T %P %an %ad', 'HEAD~'), filesOf(project)];
    const before = shape();

    await run(project, { kind: 'amend', commit: 'HEAD~', message: '#1 Take side\n\nWhy' });

    expect([project.git('log', '-2', '--format=%B'), shape()]).toEqual([
      'after\n\n#1 Take side\n\nWhy',
      before,
    ]);
    const adding = propose(project, { kind: 'amend', commit: 'HEAD~', message: 'm', staged: true });
    await expect(adding).rejects.toThrow('only its message');
  });

  test('amend takes what is staged, and takes changes out again', async () => {
    const { project, one } = setUp();
    makeDirty(project);
    const [before, files] = [stateOf(project), filesOf(project)];
    project.script('.git/hooks/pre-commit', 'git diff --cached --name-only >>../checked');
    await run(project, { kind: 'amend', commit: one });
    expect(project.read('../checked')).toBe('added.txt\nnotes.txt\n');
    expect(changedBy(project, 'HEAD~2')).toBe('added.txt\nnotes.txt\none.txt\nshared.txt');
    expect(project.git('status', '--short')).toBe(' M notes.txt\n?? untracked.txt');

    const lines = [{ path: 'shared.txt', removed: [18], added: [18] }];
    await run(project, { kind: 'amend', commit: 'HEAD~2', takeOut: true, paths: ['one.txt'], lines });
    expect(project.git('show', 'HEAD:shared.txt')).toBe(twentyLines({ 2: 'one', 10: 'three' }).trimEnd());
    expect(project.git('status', '--short')).toBe(
      ' M notes.txt\n M shared.txt\n?? one.txt\n?? untracked.txt',
    );
    await run(project, {
      kind: 'amend',
      commit: 'HEAD~',
      message: 'second',
      paths: ['untracked.txt', 'notes.txt'],
    });
    expect([changedBy(project, 'HEAD~'), subjects(project)[1]]).toEqual([
      'notes.txt\ntwo.txt\nuntracked.txt',
      'second',
    ]);
    expect([project.git('status', '--short'), filesOf(project)]).toEqual([
      ' M shared.txt\n?? one.txt',
      files,
    ]);
    for (const _ of [1, 2, 3]) await undoLast(project);
    expect(stateOf(project)).toEqual(before);
  });

  test('split divides a commit by hunks and files, and gives its notes to the last part', async () => {
    const { project, one } = setUp();
    project.git('config', 'notes.rewriteRef', 'refs/notes/commits');
    project.git('notes', 'add', '--message=reviewed', one);
    const tree = project.git('rev-parse', 'HEAD^{tree}');
    const hunk = (await tool(project, 'get_diff', { rev: one })).files[1].hunks[1].id;
    const commits = [
      { message: 'bottom', hunks: [hunk] },
      { message: 'file', paths: ['one.txt'] },
      { message: 'rest' },
    ];
    await run(project, { kind: 'split', commit: one, commits });
    expect(subjects(project)).toEqual(['three', 'two', 'rest', 'file', 'bottom', 'base']);
    expect(project.git('show', 'HEAD~4:shared.txt')).toBe(twentyLines({ 18: 'one too' }).trimEnd());
    expect([changedBy(project, 'HEAD~3'), project.git('notes', 'show', 'HEAD~2')]).toEqual([
      'one.txt',
      'reviewed',
    ]);
    expect(project.git('rev-parse', 'HEAD^{tree}')).toBe(tree);
    const twice = [{ message: 'all', paths: ['.'] }, { message: 'none' }];
    await expect(propose(project, { kind: 'split', commit: 'HEAD', commits: twice })).rejects.toThrow(
      'Commit 2 would have no changes',
    );
  });

  test('move puts commits on a new or an existing branch, and stays on this one', async () => {
    const { project, two, three } = setUp();
    const before = stateOf(project);
    const { preview } = await run(project, { kind: 'move', commits: [three], to: 'later' });
    expect([
      project.git('rev-parse', 'later', 'HEAD'),
      preview.droppedCommits,
      preview.rewrittenCommits,
    ]).toEqual([`${three}\n${two}`, [], []]);
    await run(project, { kind: 'move', commits: ['HEAD~'], to: 'main' });
    expect([subjects(project), subjects(project, 'main')]).toEqual([
      ['two', 'base'],
      ['one', 'base'],
    ]);
    expect(project.git('status', '--short', '--branch')).toBe('## feature');
    await undoLast(project);
    await undoLast(project);
    expect(stateOf(project)).toEqual(before);
  });

  test('another branch is rebased without being checked out', async () => {
    const { project, one } = setUp();
    project.git('switch', '--quiet', 'main');
    project.commit('on main', { 'main.txt': 'main\n' });
    makeDirty(project);
    project.script('.git/hooks/pre-rebase', 'echo "$*" >>../hooks.log');
    const before = stateOf(project);
    await run(project, { kind: 'rebase', onto: 'main', upstream: one, branch: 'feature' });
    expect(subjects(project, 'feature')).toEqual(['three', 'two', 'on main', 'base']);
    expect({ ...stateOf(project), refs: '' }).toEqual({ ...before, refs: '' });
    expect(project.read('../hooks.log')).toBe(`${one} feature\n`);
  });
});

test('an amend that conflicts stops there, and the files come back as they were however it ends', async () => {
  const { project, one, three } = threeCommits();
  project.write({ 'shared.txt': twentyLines({ 2: 'one', 10: 'fixed', 18: 'one too' }) }).git('add', '.');
  project.write({ 'shared.txt': twentyLines({ 2: 'one', 10: 'fixed again', 18: 'one too' }) });
  const before = stateOf(project);
  const aborted = await runUntilPause(project, { kind: 'amend', commit: one });
  expect(aborted.preview.conflicts).toEqual([{ commit: one, paths: ['shared.txt'] }]);
  await resume(project, aborted, 'abort');
  expect(stateOf(project)).toEqual(before);

  const plan = await runUntilPause(project, { kind: 'amend', commit: one });
  project.write({ 'shared.txt': twentyLines({ 2: 'one', 10: 'early', 18: 'one too' }) }).git('add', '.');
  expect((await resume(project, plan, 'continue')).stop?.commit).toBe(three);
  project.write({ 'shared.txt': twentyLines({ 2: 'one', 10: 'fixed', 18: 'one too' }) }).git('add', '.');
  expect(await resume(project, plan, 'continue')).toMatchObject({ state: 'done', conflictedWork: [] });
  expect([project.git('status', '--short'), filesOf(project)]).toEqual([' M shared.txt', before.files]);
  await undoLast(project);
  expect(stateOf(project)).toEqual(before);
});

test('restore brings back files or lines from a commit or a stash, and leaves the index alone', async () => {
  const { project } = threeCommits();
  project.write({ 'stashed.txt': 'stashed\n' }).git('stash', '--quiet', '--include-untracked');
  makeDirty(project);
  const before = stateOf(project);
  await run(project, { kind: 'restore', rev: 'main', paths: ['shared.txt'], startLine: 7, endLine: 13 });
  expect(project.read('shared.txt')).toBe(twentyLines({ 2: 'one', 18: 'one too' }));
  await run(project, { kind: 'restore', rev: 'stash@{0}', paths: ['stashed.txt'] });
  const { preview } = await run(project, { kind: 'restore', rev: 'main', paths: ['notes.txt', 'two.txt'] });
  expect(preview.filesAtRisk).toEqual(['notes.txt']);
  expect([project.read('stashed.txt'), project.read('notes.txt'), project.has('two.txt')]).toEqual([
    'stashed\n',
    'notes\n',
    false,
  ]);
  expect(stateOf(project).index).toBe(before.index);
  await expect(propose(project, { kind: 'restore', rev: 'main', paths: ['typo'] })).rejects.toThrow(
    'main has no file at typo',
  );
  for (const _ of [1, 2, 3]) await undoLast(project);
  expect(stateOf(project)).toEqual(before);
});

test('a squash merge that conflicts can be continued, and makes one commit', async () => {
  const { project } = threeCommits();
  project.git('switch', '--quiet', 'main');
  project.commit('on main', { 'two.txt': 'main\n' });
  await expect(propose(project, { kind: 'merge', source: 'feature', mode: 'ff-only' })).rejects.toThrow(
    'cannot be fast-forwarded',
  );
  const plan = await runUntilPause(project, {
    kind: 'merge',
    source: 'feature',
    mode: 'squash',
    message: '#7 All of it',
  });
  project.write({ 'two.txt': 'both\n' }).git('add', '.');
  expect((await resume(project, plan, 'continue')).state).toBe('done');
  expect([subjects(project), changedBy(project, 'HEAD')]).toEqual([
    ['#7 All of it', 'on main', 'base'],
    'one.txt\nshared.txt\ntwo.txt',
  ]);
  await undoLast(project);
  expect(subjects(project)).toEqual(['on main', 'base']);
});

test('adding to a commit leaves its message exactly as it is, whatever commit.cleanup says', async () => {
  const { project } = threeCommits();
  project.git('commit', '--quiet', '--amend', '--cleanup=verbatim', '--message=three\n\n#12 is mended  ');
  const message = project.git('log', '-1', '--format=%B.');
  project.git('config', 'commit.cleanup', 'strip');
  project.write({ 'two.txt': 'more\n' });
  const { preview } = await run(project, { kind: 'amend', commit: 'HEAD', paths: ['two.txt'] });
  expect([project.git('log', '-1', '--format=%B.'), preview.warnings]).toEqual([message, []]);
});
