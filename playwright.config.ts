import { defineConfig } from '@playwright/test';
import { hasDisplay } from './scripts/setup/system-packages.mjs';

export default defineConfig({
  testDir: 'e2e',
  ...(process.env.GITMANAGER_TEST_PACKAGES
    ? { testMatch: 'packages/*.spec.ts' }
    : { testIgnore: 'e2e/packages/**' }),
  outputDir: 'test-results/e2e',
  // Windows on one real display would take the focus from each other.
  workers: hasDisplay() ? 1 : 2,
  fullyParallel: true,
  timeout: 90_000,
  expect: { timeout: 20_000 },
  forbidOnly: Boolean(process.env.CI),
});
