// Runs every check, or one suite with its own arguments: `test.mjs unit core/git`.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ensureBundle } from './setup/bundle.mjs';
import { ensureDependencies } from './setup/dependencies.mjs';
import { ensureElectron, onElectronNode } from './setup/electron.mjs';
import { exitWithError, projectRoot } from './setup/project.mjs';
import { ensureSystemPackages } from './setup/system-packages.mjs';

/** @typedef {{ ok: boolean, passed: number, failed: number }} Outcome */

const [only, ...suiteArgs] = process.argv.slice(2);
const reportFile = join(projectRoot, 'test-results', 'report.json');

/**
 * @param {{ command: string, args: string[] }} invocation
 * @param {NodeJS.ProcessEnv} [env]
 */
function succeeds({ command, args }, env) {
  rmSync(reportFile, { force: true });
  return spawnSync(command, args, { cwd: projectRoot, stdio: 'inherit', env }).status === 0;
}

/**
 * @param {string} script
 * @param {string[]} args
 */
function onHostNode(script, ...args) {
  return { command: process.execPath, args: [join(projectRoot, 'node_modules', script), ...args] };
}

function readReport() {
  return existsSync(reportFile) ? JSON.parse(readFileSync(reportFile, 'utf8')) : {};
}

/** @type {Record<string, () => Outcome>} */
const suites = {
  lint: () => ({
    ok: succeeds(onHostNode('@biomejs/biome/bin/biome', 'check', '--error-on-warnings')),
    passed: 0,
    failed: 0,
  }),
  types: () => ({ ok: succeeds(onHostNode('typescript/bin/tsc')), passed: 0, failed: 0 }),
  unit() {
    const reporters = ['--reporter=default', '--reporter=json', `--outputFile=${reportFile}`];
    const vitest = onElectronNode(['node_modules/vitest/vitest.mjs', 'run', ...reporters, ...suiteArgs]);
    const ok = succeeds(vitest, vitest.env);
    const { numPassedTests = 0, numFailedTests = 0 } = readReport();
    return { ok, passed: numPassedTests, failed: numFailedTests };
  },
  e2e() {
    const playwright = onHostNode('@playwright/test/cli.js', 'test', '--reporter=list,json', ...suiteArgs);
    const ok = succeeds(playwright, { ...process.env, PLAYWRIGHT_JSON_OUTPUT_FILE: reportFile });
    const { expected = 0, unexpected = 0 } = readReport().stats ?? {};
    return { ok, passed: expected, failed: unexpected };
  },
};

if (only && !Object.hasOwn(suites, only))
  exitWithError(`"${only}" is not one of: ${Object.keys(suites).join(', ')}.`);
ensureDependencies();
ensureSystemPackages('test');
ensureElectron();
if (only !== 'lint' && only !== 'types') ensureBundle();

let passed = 0;
let failed = 0;
for (const [name, run] of Object.entries(suites)) {
  if (only && name !== only) continue;
  console.log(`\n== ${name}`);
  const outcome = run();
  passed += outcome.passed;
  failed += outcome.ok ? 0 : Math.max(outcome.failed, 1);
}
console.log(`\n${passed} passed, ${failed} failed`);
process.exit(failed === 0 ? 0 : 1);
