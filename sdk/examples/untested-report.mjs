// Prints the week's riskiest functions that no test is known to reach: node untested-report.mjs [DAYS]
import { open } from 'gitmanager/sdk';

const days = Number(process.argv[2] ?? 7);
const repository = await open();
const pages = [];
for await (const page of repository.pages('get_hotspots', { days })) {
  pages.push(page);
  // Change counts most in the ranking, so the period's functions come first.
  if (page.hotspots.every(({ changes }) => changes === 0)) break;
}
await repository.close();

const { period, notes = [] } = pages[0] ?? {};
const hotspots = pages.flatMap((page) => page.hotspots);
const risky = hotspots.filter(({ changes, tested }) => changes > 0 && tested !== 'yes');
console.log(period ? `# Risky untested code, ${period.from} to ${period.to}\n` : '# Risky untested code\n');
console.log(`Among the ${hotspots.length} riskiest functions: ${risky.length}\n`);
for (const { name, path, line, changes, dependents, tested, why } of risky) {
  const tests = tested === 'no' ? 'no test reaches it' : `tests unknown: ${why}`;
  console.log(`- \`${name}\` (${path}:${line}): commits ${changes}, users ${dependents}, ${tests}`);
}
for (const note of notes) console.log(`\n${note}`);
