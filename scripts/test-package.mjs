// Installs GitManager in each way that works on Linux, and runs the main scenario on each. Takes Playwright's arguments.
process.env.GITMANAGER_TEST_PACKAGES = '1';
process.argv.splice(2, 0, 'e2e');
await import('./test.mjs');

export {};
