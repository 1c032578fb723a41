import { globSync, readFileSync } from 'node:fs';
import { defineConfig } from 'vitest/config';

const pattern = '{core,electron,renderer,resources,scripts}/**/*.test.{ts,tsx}';
const mocking = globSync(pattern)
  .filter((path) => readFileSync(path, 'utf8').includes('vi.mock('))
  .map((path) => path.replaceAll('\\', '/'));

export default defineConfig({
  test: {
    setupFiles: ['testing/setup.ts'],
    execArgv: ['--disable-warning=ExperimentalWarning'],
    maxWorkers: 2,
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 30_000 } },
    // A worker loads the source once for all its test files. Only a file that mocks a module needs a fresh process.
    projects: [
      { extends: true, test: { name: 'shared', include: [pattern], exclude: mocking, isolate: false } },
      { extends: true, test: { name: 'mocking', include: mocking } },
    ],
  },
});
