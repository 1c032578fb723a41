import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fuzzing } from '../../testing/fuzz';
import { sandbox } from '../../testing/isolate';
import type { TestRepository } from '../../testing/sandbox';
import { pathsOf, tool } from '../../testing/tools';
import { checkCitation } from '../reader/citations/citations';
import { parseCitation } from '../schemas/citation';
import { openRepository } from '../settings/trust';
import { resolveVersions } from './earlier-base';
import { diffSince } from './since';

/** Thirty numbered lines, with some replaced. */
function text(name: string, edits: Record<number, string> = {}): string {
  return Array.from({ length: 30 }, (_, index) => `${edits[index + 1] ?? `${name} ${index + 1}`}\n`).join('');
}

type Files = Parameters<TestRepository['write']>[0];

/** `topic` is checked out, and `main` has moved on. */
function diverged(start: Files, onTopic: Files, onMain: Files) {
  const project = sandbox.repository();
  project.commit('Start', start);
  project.git('switch', '-qc', 'topic');
  const since = project.commit('Topic', onTopic);
  project.git('switch', '-q', 'main');
  project.commit('Main', onMain);
  project.git('switch', '-q', 'topic');
  return { project, since, args: { from: 'main', to: 'topic', since } };
}

function changedLines({ files }: { files: { hunks: { text: string }[] }[] }): string[] {
  return files.flatMap(({ hunks }) => hunks.flatMap((hunk) => hunk.text.match(/^[-+].*/gm) ?? []));
}

test('after a rebase and an amend, only the amendment is shown, with citations that check', async () => {
  const { project, since, args } = diverged(
    { a: text('a'), b: text('b'), '.env': 'KEY=1\n' },
    { a: text('a', { 20: 'first try' }), own: 'one\n' },
    { a: `new top\n${text('a', { 2: 'by main' })}`, b: text('b', { 5: 'by main' }) },
  );
  project.git('rebase', '-q', 'main');
  expect((await tool(project, 'get_diff', args)).files).toEqual([]);
  project.write({ a: project.read('a').replace('first try', 'second try'), own: 'two\n', '.env': 'KEY=2\n' });
  project.git('commit', '-qa', '--amend', '--no-edit');
  const state = () => [project.git('for-each-ref'), project.git('status', '-s'), project.read('.git/index')];
  const before = state();

  const diff = await tool(project, 'get_diff', args);
  expect(changedLines(diff)).toEqual(['-first try', '+second try', '-one', '+two']);
  expect(diff.withheld).toEqual([{ path: '.env', reason: 'secret' }]);
  expect(parseCitation(diff.files[1].hunks[0].oldCitation)?.rev).toBe(since);
  const repository = await openRepository(project.root);
  for (const { hunks } of diff.files) {
    for (const citation of [hunks[0].citation, hunks[0].oldCitation].flatMap(
      (link) => parseCitation(link) ?? [],
    ))
      expect((await checkCitation(repository, citation)).state).toBe('current');
  }
  expect(state()).toEqual(before);

  project.git('switch', '-q', 'main');
  project.git('merge', '-q', '--no-ff', 'topic');
  expect(changedLines(await tool(project, 'get_diff', args))).toEqual(changedLines(diff));
  expect(
    (await tool(project, 'get_diff', { ...args, from: 'topic', since: 'topic~' })).error.message,
  ).toContain('cannot be told');
  expect((await tool(project, 'get_diff', { since })).error.code).toBe('invalid_argument');
});

test.each(['ours', 'theirs'])('taking %s side of any kind of conflict is shown', async (side) => {
  const binary = (byte: number) => Buffer.from([0, byte]);
  const { project, args } = diverged(
    { text: text('t'), binary: binary(0), gone: text('g'), quiet: text('q') },
    { text: text('t', { 9: 'topic' }), binary: binary(1), gone: text('g', { 1: 'topic' }), both: 'file\n' },
    { text: text('t', { 9: 'main' }), binary: binary(2), gone: null, quiet: 'main\n', 'both/in': 'folder\n' },
  );
  const taken = side === 'ours' ? 'topic' : 'main';
  const resolved = project.git('commit-tree', `${taken}^{tree}`, '-p', 'topic', '-p', 'main', '-m', 'Merge');
  project.git('reset', '-q', '--hard', resolved);
  project.commit('Keep', { quiet: 'main\n' });

  const diff = await tool(project, 'get_diff', args);
  expect(diff.since.conflicts.sort()).toEqual(['binary', 'both', 'gone', 'text']);
  expect(pathsOf([...diff.files, ...diff.withheld]).sort()).toEqual([
    'binary',
    'both',
    'both/in',
    'gone',
    'text',
  ]);
  expect(changedLines(diff)).toEqual(
    expect.arrayContaining(['-<<<<<<< new base', side === 'ours' ? '-main' : '-topic']),
  );
});

test.each([
  ['its reflog', 'lower', 'Lower, reworded'],
  ['its commits', 'lower^0', 'Lower'],
])('a base that was rewritten is told from the branch by %s', async (_, from, message) => {
  const project = sandbox.repository();
  project.commit('Start', { a: text('a') });
  project.git('switch', '-qc', 'lower');
  const oldLower = project.commit('Lower', { low: 'one\n', dropped: 'x\n' });
  project.git('switch', '-qc', 'topic');
  const since = project.commit('Topic', { a: text('a', { 1: 'topic' }) });
  project.git('switch', '-q', 'lower');
  project.write({ low: 'two\n', dropped: null }).git('commit', '-qa', '--amend', '-m', message);
  project.git('rebase', '-q', '--onto', 'lower', oldLower, 'topic');
  project.commit('More', { more: 'more\n' });
  expect(changedLines(await tool(project, 'get_diff', { from, to: 'topic', since }))).toEqual(['+more']);
});

test('review_changes lists only the symbols that the author changed, also in a conflict', async () => {
  const code = (...values: number[]) =>
    values.map((value, index) => `export function f${index}() {\n  return ${value};\n}\n`).join('\n');
  const { project, args } = diverged(
    { 'a.ts': code(0, 0, 0, 0) },
    { 'a.ts': code(1, 0, 1, 1) },
    { 'a.ts': code(0, 2, 0, 2) },
  );
  project.gitStops('rebase', 'main');
  project.write({ 'a.ts': code(1, 2, 3, 3) }).git('add', '.');
  project.git('rebase', '--continue');
  const review = await tool(project, 'review_changes', args);
  expect(review.symbols.map(({ name }: { name: string }) => name).sort()).toEqual(['f2', 'f3']);
  expect(review.risks).toEqual([]);
});

test('a function whose head is in conflict is not called removed', async () => {
  const code = (parameters: string) => ({
    'log.py': `def create(${parameters}):\n    logger = find(app)\n    return logger\n`,
  });
  const { project, args } = diverged(code('app'), code('app: App'), code('app, level=0'));
  project.gitStops('rebase', 'main');
  project.write(code('app: App, level=0')).git('add', '.');
  project.git('rebase', '--continue');
  const review = await tool(project, 'review_changes', args);
  expect(review.symbols).toMatchObject([{ name: 'create', change: 'signature' }]);
});

test.each(['rebase', 'merge'])('a %s takes the base’s edit through a rename in its own way', async (way) => {
  const project = sandbox.repository();
  const lines = (name: string, count: number) =>
    text(name)
      .split(/(?<=\n)/, count)
      .join('');
  project.commit('Start', { app: text('app') });
  project.git('switch', '-qc', 'topic');
  project.commit('Move', { app: null, core: text('app') });
  const since = project.commit('Split', { app: lines('app', 5) + text('io'), core: lines('app', 10) });
  project.git('switch', '-q', 'main');
  project.commit('Main', { app: `by main\n${text('app')}` });
  project.git('switch', '-q', 'topic');
  project.git(way, 'main');
  expect(project.read(way === 'rebase' ? 'core' : 'app')).toContain('by main');
  project.commit('More', { core: `${project.read('core')}more\n` });
  const diff = await tool(project, 'get_diff', { from: 'main', to: 'topic', since });
  expect(changedLines(diff)).toEqual(['+more']);
});

test('a version that git gc has removed is named', async () => {
  const { project, since } = diverged({ a: 'a\n' }, { b: 'b\n' }, { c: 'c\n' });
  const earlier = { from: project.git('rev-parse', 'main~'), to: since };
  project.git('rebase', '-q', 'main');
  project.git('update-ref', '-d', 'ORIG_HEAD');
  project.git('reflog', 'expire', '--expire=now', '--all');
  project.git('gc', '-q', '--prune=now');
  const now = { from: project.git('rev-parse', 'main'), to: project.git('rev-parse', 'topic') };
  await expect(diffSince(await openRepository(project.root), earlier, now)).rejects.toThrow(
    `Git no longer has ${since.slice(0, 7)}`,
  );
});

const edit = fc.record({
  file: fc.nat(2),
  line: fc.nat(29),
  action: fc.constantFrom('change', 'change', 'insert', 'insert', 'remove', 'rename', 'delete', 'add'),
});
type Edit = typeof edit extends fc.Arbitrary<infer Value> ? Value : never;

function commitEdits(project: TestRepository, label: string, edits: readonly Edit[]): string {
  for (const [index, { file, line, action }] of edits.entries()) {
    const name = project
      .git('ls-files', '-co')
      .split('\n')
      .filter((path) => project.has(path))[file];
    const mark = `${label}-${index}`;
    if (!name || action === 'add') project.write({ [mark]: text(mark) });
    else if (action === 'delete') project.write({ [name]: null });
    else if (action === 'rename') project.write({ [`${name}-${mark}`]: project.read(name), [name]: null });
    else {
      const added = action === 'remove' ? [] : [mark];
      const lines = project.read(name).split('\n');
      project.write({ [name]: lines.toSpliced(line, action === 'insert' ? 0 : 1, ...added).join('\n') });
    }
  }
  return project.commit(label, { [`${label}.log`]: label });
}

test('the old side is what git rebase makes of the earlier tip, and no conflict is hidden', async () => {
  const edits = fc.array(edit, { minLength: 1, maxLength: 3 });
  let count = 0;
  const property = fc.asyncProperty(edits, edits, edits, fc.boolean(), async (own, base, later, merges) => {
    const project = sandbox.repository(`run-${count++}`);
    project.commit('Start', { a: text('a'), b: text('b'), c: text('c') });
    project.git('switch', '-qc', 'topic');
    const since = commitEdits(project, 'own', own);
    project.git('switch', '-q', 'main');
    commitEdits(project, 'z-base', base);
    project.git('switch', '-q', 'topic');
    let conflicts: string[] = [];
    try {
      project.git(merges ? 'merge' : 'rebase', 'main');
    } catch {
      conflicts = project.git('diff', '--name-only', '--diff-filter=U').split('\n');
      for (const path of conflicts) {
        const stages = project.git('ls-files', '-u', '--', path).split('\n');
        const id = stages.at(later.length % 2 ? -1 : 1)?.split(' ')[1];
        project.write({ [path]: id ? project.gitBytes(['cat-file', 'blob', id]) : null });
      }
      project.git('add', '--all');
      project.git(merges ? 'merge' : 'rebase', '--continue');
    }
    const rebased = project.git('rev-parse', 'HEAD');
    if (conflicts.length === 0) commitEdits(project, 'later', later);

    const repository = await openRepository(project.root);
    const { earlier, now } = await resolveVersions(repository, { from: 'main', to: 'topic', since });
    const diff = await diffSince(repository, earlier, now);
    const differing = project.git('diff', '--name-only', '--no-renames', diff.from, rebased).split('\n');
    // A path that neither side has, such as the old name of a file that both renamed, has nothing to show.
    const shown = conflicts.filter(
      (path) => project.git('ls-tree', since, path) + project.git('ls-tree', 'main', path),
    );
    expect(diff.conflicts).toEqual(conflicts);
    expect(conflicts).toEqual(expect.arrayContaining(differing.filter(Boolean)));
    expect(differing).toEqual(expect.arrayContaining(shown));
  });
  await fc.assert(property, { ...fuzzing(6), endOnFailure: true });
});
