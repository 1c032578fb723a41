// Fails if the current branch leaves a caller behind: node check-callers.mjs BASE
import { spawnSync } from 'node:child_process';
import { open } from 'gitmanager/sdk';

const base = process.argv[2] ?? 'origin/main';
const git = spawnSync('git', ['merge-base', base, 'HEAD'], { encoding: 'utf8' });
const from = git.stdout?.trim();
if (!from) {
  console.error(
    `${git.error ?? git.stderr}No commit of HEAD was found in ${base}. Fetch the history of both.`,
  );
  process.exit(2);
}
const kinds = ['caller_left_behind', 'removed_in_use', 'wrong_arguments'];
const notChecked = new Set();
/** @type {(listed: unknown[], count: number) => string[]} */
const rest = (listed, count) => (count > listed.length ? [`and ${count - listed.length} more`] : []);

const repository = await open();
for await (const review of repository.pages('review_changes', { from, limit: 300 })) {
  for (const risk of review.risks.filter(({ kind }) => kinds.includes(kind))) {
    for (const { path, line } of risk.sites.length > 0 ? risk.sites : [risk])
      console.log(`${path}:${line}: ${risk.message}`);
    for (const more of rest(risk.sites, risk.siteCount)) console.log(`${more} uses of ${risk.symbol}`);
    process.exitCode = 1;
  }
  for (const { reason, paths, pathCount } of review.notChecked)
    notChecked.add(`${reason}: ${[...paths, ...rest(paths, pathCount)].join(', ')}`);
}
for (const files of notChecked) console.log(`Not checked (${files})`);
await repository.close();
