import { spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { configureRandomly } from '../../testing/differential/configuration';
import { growComparedHistory } from '../../testing/differential/history';
import { observe } from '../../testing/differential/observe';
import { fixedDates, unmergedPaths } from '../../testing/differential/plain-git';
import { rewriteScenarios } from '../../testing/differential/rewrites';
import { sandbox } from '../../testing/isolate';
import { needs } from '../../testing/needs';
import { tryToRun } from '../../testing/plans';
import { Dice, seeds } from '../../testing/random-project';
import { resumePlan } from '../plans/resume';
import { openRepository } from '../settings/trust';

const scenarios = Object.entries(rewriteScenarios);
/** These have their own differential test, and would need the script to be another. */
const leftOut = [
  'pull.twohead',
  'rebase.backend',
  'rebase.rebaseMerges',
  'i18n.commitEncoding',
  'core.commentChar',
  'core.commentString',
];

const withoutCarriageReturns = (files) => JSON.stringify(files).replaceAll('\\r', '');

test.for(seeds(scenarios.length))(
  'a rewrite does what plain Git does: seed %i',
  async (seed, { annotate }) => {
    needs('shell');
    Object.assign(process.env, fixedDates);
    const [dice, [name, makeScenario]] = [new Dice(seed), scenarios[seed % scenarios.length]];
    const ours = sandbox.repository('ours/project', '--template=');
    growComparedHistory(ours, dice);
    const configuration = configureRandomly(ours, dice, 'rebase');
    for (const key of leftOut) if (configuration.delete(key)) ours.git('config', '--unset', key);
    ours.git('config', 'rebase.updateRefs', String(dice.oneIn(2)));
    const { operation, script } = makeScenario(ours, dice);
    // With this hook, Git's own rebase runs the plan.
    if (dice.oneIn(3)) ours.script('.git/hooks/post-commit', 'true');
    cpSync(join(sandbox.root, 'ours'), join(sandbox.root, 'plain'), {
      recursive: true,
      verbatimSymlinks: true,
    });
    const plain = sandbox.folder('plain/project');
    plain.git('update-index', '-q', '--refresh');
    const env = { ...plain.env, ...fixedDates, GIT_EDITOR: ':', GIT_SEQUENCE_EDITOR: ':' };
    const { status, stderr } = spawnSync('sh', ['-c', script], { cwd: plain.root, env, encoding: 'utf8' });
    const about = JSON.stringify([name, script, Object.fromEntries(configuration), stderr]);
    const before = observe(ours);

    const plan = await tryToRun(ours, operation).catch((error) => {
      expect(error.message, about).toMatch(/already|has no file at|as it is/);
      return null;
    });
    if (!plan) expect([observe(ours), observe(plain).files], about).toEqual([before, before.files]);
    else if (plan.state === 'paused') {
      const withoutSides = (paths: string[]) => paths.map((path) => path.replace(/~.*/, '')).sort();
      expect(withoutSides(unmergedPaths(ours)), about).toEqual(withoutSides(unmergedPaths(plain)));
      expect(plan.preview.conflicts, about).toHaveLength(1);
      await resumePlan(await openRepository(ours.root), plan.id, 'abort');
      expect(observe(ours), about).toEqual(before);
    } else if (plan.preview.outline.some(({ text }) => /^Carry over|would be empty/.test(text))) {
      await annotate('a departure that docs/git-configuration.md lists');
    } else if (
      status !== 0 &&
      plan.preview.outline.some(({ text }) => text.startsWith('Leave out of feature'))
    ) {
      expect(unmergedPaths(plain), about).not.toEqual([]);
      await annotate('Git conflicts at a commit that main has in a squashed form');
    } else {
      const expected = observe(plain);
      if (operation.kind === 'amend' || operation.kind === 'absorb') {
        // Git checks the files out again, which converts their line ends. A plan leaves every byte of them.
        expect(withoutCarriageReturns(expected.files), about).toEqual(withoutCarriageReturns(before.files));
        expected.files = before.files;
      }
      const after = observe(ours);
      if (configuration.get('notes.rewriteMode') === 'overwrite' && script.includes('fixup')) {
        // Git deletes the commit's note if the fixup has none. A rewrite in memory keeps it.
        for (const line of expected.notes.split('\n')) expect(after.notes, about).toContain(line);
        expected.notes = after.notes;
      }
      expect([status, plan.state, after], about).toEqual([0, 'done', expected]);
    }
  },
);
