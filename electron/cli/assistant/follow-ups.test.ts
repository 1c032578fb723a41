import { describe, expect, test } from 'vitest';
import { smallProject, startModel } from '../../../testing/assistant';
import { gitmanager } from '../../../testing/command-line';
import { allowEdits, replace } from '../../../testing/edits';
import { atTerminal } from '../../../testing/terminal';
import { verifiedBy } from '../../../testing/verification';

describe.runIf(process.platform === 'linux')('at a terminal', () => {
  test('ask offers a plan, takes follow-ups, and remembers what was read and done', async () => {
    const project = smallProject();
    const model = (await startModel()).will(
      {
        calls: [
          ['read_file', { path: 'src/auth.ts' }],
          ['propose_plan', { operation: { kind: 'create-tag', name: 'v1' } }],
        ],
      },
      { text: 'Proposed.' },
      { status: 401 },
      { text: 'Yes, and see src/auth.ts:3.' },
    );
    const { code, output } = await atTerminal(
      project,
      'ask Tag it',
      [
        ['Run this plan?', 'y\n'],
        ['> ', 'Did it work?\n'],
        ['> ', 'Two\nlines\n'],
        ['> ', '\x04'],
      ],
      model.env,
    );
    expect([code, project.git('tag')], output).toEqual([0, 'v1']);
    expect(output).toContain('1 of 1');
    expect(model.requests[3].body).toMatch(/Tag it.*Did it work.*ran to its end.*Two\\nlines/s);
  });

  test('Ctrl+C stops one answer, and a key pressed before a card approves nothing', async () => {
    const project = smallProject();
    const tag = { operation: { kind: 'create-tag', name: 'v1' } };
    const model = (await startModel()).will(
      { text: 'Slow words come here', end: 'open' },
      { text: 'Thinking of a name for it', msPerPiece: 200, calls: [['propose_plan', tag]] },
      { text: 'Proposed.' },
    );
    const answers: [string, string][] = [
      ['Slow', '\x03'],
      ['> ', 'Tag it\n'],
      ['Thinking', 'y\n'],
      ['Run this plan?', 'n\n'],
      ['> ', 'exit\n'],
    ];
    const { code, output } = await atTerminal(project, 'ask Hello', answers, model.env);
    expect([code, project.git('tag'), model.requests.length], output).toEqual([0, '', 3]);
  });

  test('--yes agrees to no check and no edit, and --once takes no follow-up', async () => {
    const project = smallProject();
    project.commit('Check', verifiedBy({ test: 'echo KAERB | rev; false' }));
    await allowEdits(project);
    const edits = [replace('src/auth.ts', 'true', 'false')];
    const model = (await startModel()).will(
      { calls: [['run_checks', {}]] },
      { calls: [['propose_edit', { summary: 'Refuse', edits }]] },
      { text: 'Proposed.' },
    );
    const answers: [string, string][] = [
      ['Run the checks?', 'y\n'],
      ['apply it if it passes?', 'n\n'],
    ];
    const { code, output } = await atTerminal(project, 'ask --yes --once Fix the test', answers, model.env);
    expect([code, project.git('status', '--short')], output).toEqual([0, '']);
    expect(model.requests[1].results[0]).toContain('> BREAK');

    model.will({ calls: [['run_checks', {}]] }, { text: 'Not run.' });
    await gitmanager(project, ['ask', '--yes', 'Fix the test'], { env: model.env });
    expect(model.requests.at(-1)?.results[0]).toContain('no terminal');
  });
});
