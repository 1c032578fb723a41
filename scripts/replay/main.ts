import { resolve } from 'node:path';
import { Command } from 'commander';
import { Sandbox } from '../../testing/sandbox';
import { chooseMerges, replay } from './replay';

const program = new Command('npm run replay --')
  .description(
    "Replays a repository's own merges, as merges and as rebases, and compares each card with Git's result.",
  )
  .argument('<repository>', 'its path; it is only read')
  .option('--merges <count>', 'how many merges to replay both ways', '50')
  // Under Electron, Commander would take this script's own path for an argument.
  .parse(process.argv, { from: 'node' });
const count = Number(program.opts<{ merges: string }>().merges);
if (!Number.isInteger(count) || count < 1) program.error('Give --merges a whole number above 0.');

const sandbox = new Sandbox();
for (const name of Object.keys(process.env)) delete process.env[name];
Object.assign(process.env, sandbox.env);
try {
  const project = sandbox.folder('project');
  project.git('clone', '--quiet', '--shared', '--no-checkout', resolve(program.args[0] ?? ''), '.');
  // Plain `git rebase` leaves merges out, and a plan does so only when it is told to.
  project.git('config', 'rebase.rebaseMerges', 'false');
  console.log(`${project.git('version')}, at ${project.git('rev-parse', 'HEAD')}`);
  const outcomes: string[] = [];
  for (const merge of chooseMerges(project, count)) {
    for (const kind of ['merge', 'rebase'] as const) {
      const { verdict, card, git } = await replay(project, merge, kind);
      outcomes.push(`${kind}, ${git.resultTree ? 'clean' : 'conflicting'}: ${verdict}`);
      if (verdict !== 'equal')
        console.log(`${kind} of ${merge.id}: ${verdict}`, JSON.stringify({ card, git }));
      if (verdict === 'different') process.exitCode = 1;
    }
  }
  for (const [outcome, all] of Map.groupBy(outcomes.sort(), String)) console.log(`${all.length}\t${outcome}`);
  if (outcomes.length === 0) console.log('It has no merge whose two sides had both moved.');
} finally {
  sandbox.dispose();
}
