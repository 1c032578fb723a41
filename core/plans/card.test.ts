import { expect, test } from 'vitest';
import { sandbox } from '../../testing/isolate';
import { diverge, propose, run, stateOf, subjects, undoLast } from '../../testing/plans';
import type { Operation, RebaseStep } from '../schemas/operation';
import type { Card } from '../schemas/plan';

/** The outline without commit ids. */
function outlineOf({ preview }: Card): string[][] {
  return preview.outline.map(({ text, items }) => [
    text,
    ...items.map((item) => item.replace(/^\w{7} /, '')),
  ]);
}

function fourCommits() {
  const project = sandbox.repository();
  project.commit('base', { base: 'base' });
  project.git('switch', '--quiet', '--create', 'topic');
  const ids = ['a', 'b', 'c', 'd'].map((name) => project.commit(name, { [name]: name }));
  const steps = (text: string) =>
    text.split(', ').map((step) => {
      const [action, name = '', message] = step.split(' ');
      return { commit: ids['abcd'.indexOf(name)], action, message } as RebaseStep;
    });
  return { project, steps };
}

test('the card of a rebase is named after its steps, and lists their commits', async () => {
  const { project, steps } = fourCommits();
  const card = async (text: string) => {
    const plan = await propose(project, { kind: 'rebase', onto: 'main', steps: steps(text) });
    return [plan.summary, ...outlineOf(plan), ...plan.preview.warnings];
  };
  const squash = ['Squash 4 commits into 1', 'a', 'b', 'c', 'd', '→ a'];
  expect(await card('squash b, squash c, squash d')).toEqual([squash[0], squash]);
  expect(await card('pick c, pick b')).toEqual(['Reorder 2 commits', ['Reorder 2 commits', 'c', 'b']]);
  expect((await card('drop c'))[0]).toMatch(/^Drop "c" \(\w{7}\)$/);
  expect(await card('reword b new, drop c')).toEqual([
    'Rewrite the commits of topic',
    ['Reword 1 commit', 'b → new'],
    ['Drop 1 commit', 'c'],
  ]);
  project.git('branch', '--force', 'main', project.git('commit-tree', '-p', 'main', '-m', 'later', 'main:'));
  expect(await card('squash b, squash c, squash d')).toEqual([
    'Squash 4 commits into 1, and rebase topic onto main',
    squash,
    ['Bring 1 commit into topic', 'later'],
  ]);
});

test('an id gives way to the name of a branch, or to a subject', async () => {
  const { project, main, first } = diverge(sandbox.repository());
  const summaryOf = async (operation: Operation) => (await propose(project, operation)).summary;
  expect(await summaryOf({ kind: 'rebase', onto: main })).toBe('Rebase feature onto main');
  expect(await summaryOf({ kind: 'merge', source: main.slice(0, 8) })).toBe('Merge main into feature');
  expect(await summaryOf({ kind: 'revert', commits: [first] })).toBe(
    `Revert "first" (${first.slice(0, 7)}) on feature`,
  );
  const reset = await propose(project, { kind: 'reset', mode: 'soft', target: first });
  expect([reset.summary, ...outlineOf(reset)]).toEqual([
    `Reset feature to "first" (${first.slice(0, 7)}), keeping the changes staged`,
    ['Take 1 commit off feature', 'second'],
  ]);
});

test('a split lists the files of each commit', async () => {
  const { project } = diverge(sandbox.repository());
  project.write({ 'docs/a.md': 'a', 'docs/b.md': 'b', 'notes.txt': 'edited' });
  const commits = [
    { message: 'Add docs\n\nAt last', paths: ['docs'] },
    { message: 'Edit notes', paths: ['.'] },
  ];
  expect(outlineOf(await propose(project, { kind: 'commit', commits }))).toEqual([
    ['Commit 1 of 2: "Add docs"', 'docs/a.md', 'docs/b.md'],
    ['Commit 2 of 2: "Edit notes"', 'notes.txt'],
  ]);
});

test('the tags and branches that stay on rewritten commits are named, and no others', async () => {
  const { project, base, first } = diverge(sandbox.repository());
  project.git('tag', 'v0', base);
  project.git('tag', '--message=Release', 'v1', first);
  project.git('branch', 'old', base);
  project.git('branch', 'above', project.git('commit-tree', '-p', 'HEAD', '-m', 'above', 'HEAD:'));
  project.git('worktree', 'add', '--quiet', '-b', 'below', '../other', first);

  const { preview } = await run(project, { kind: 'rebase', onto: 'main' });

  expect(preview.warnings).toEqual([
    expect.stringMatching(/^These tags stay .*: v1\.$/),
    expect.stringMatching(/^These branches stay .*: above\.$/),
    expect.stringMatching(/^below is checked out in another working tree, .*other, so it stays/),
  ]);
  expect(project.git('rev-parse', 'below')).toBe(first);
});

test.each([
  ['side', undefined, ['last', 'merge']],
  ['side', 'false', ['last', 'Keep the changes made in: merge']],
  ['main', undefined, ['last', 'Keep the changes made in: merge']],
])(
  'a file that a merge of %s added survives a rebase (rebase.rebaseMerges: %s)',
  async (merged, setting, top) => {
    const { project, base } = diverge(sandbox.repository());
    if (setting) project.git('config', 'rebase.rebaseMerges', setting);
    project.git('switch', '--quiet', '--create', 'side', base);
    project.commit('side', { side: 'side' });
    project.git('switch', '--quiet', 'feature');
    project.git('merge', '--no-commit', merged);
    project.commit('merge', { own: 'from the merge\n' });
    project.commit('last', { own: 'from the merge\nand later\n' });
    const before = stateOf(project);

    const plan = await run(project, { kind: 'rebase', onto: 'main' });

    expect([plan.state, project.read('own'), subjects(project, '-2')]).toEqual([
      'done',
      'from the merge\nand later\n',
      top,
    ]);
    expect(plan.preview.resultTree).toBe(project.git('rev-parse', 'HEAD^{tree}'));
    expect(outlineOf(plan)).toContainEqual([expect.stringMatching(/^Carry over .*"merge"/), 'own']);
    await undoLast(project);
    expect(stateOf(project)).toEqual(before);
  },
);

test('a merge driver that no file asks for is not mentioned', async () => {
  const { project } = diverge(sandbox.repository());
  project.git('config', '--global', 'merge.notebooks.driver', 'false');
  const notes = async () => (await propose(project, { kind: 'merge', source: 'main' })).preview.unforeseen;
  expect(await notes()).toEqual([]);
  project.write({ '.git/info/attributes': 'shared.txt merge=notebooks\n' });
  expect((await notes()).join()).toContain('notebooks');
});
