import { globSync, readFileSync } from 'node:fs';
import { defineConfig } from 'vitest/config';

const pattern = '{core,electron,renderer,resources,scripts}/**/*.test.{ts,tsx}';
const isolated = globSync(pattern)
  .filter((path) => /vi\.mock\(|once\(process, 'worker'\)/.test(readFileSync(path, 'utf8')))
  .map((path) => path.replaceAll('\\', '/'));

export default defineConfig({
  test: {
    setupFiles: ['testing/setup.ts'],
    execArgv: ['--disable-warning=ExperimentalWarning'],
    maxWorkers: 2,
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 30_000 } },
    // A worker loads the source once for all its test files. A file needs a fresh process only if it
    // mocks a module, or waits for the graph's thread to start.
    projects: [
      { extends: true, test: { name: 'shared', include: [pattern], exclude: isolated, isolate: false } },
      { extends: true, test: { name: 'isolated', include: isolated } },
    ],
  },
});
