import { app } from 'electron';

let opened: Promise<typeof import('../log')> | undefined;

/** The log's library loads Node's network modules, so it is opened only when needed. */
export function openLog() {
  opened ??= import('../log').then((file) => {
    const { versions, platform } = process;
    file.log(`GitManager ${app.getVersion()} runs on Electron ${versions.electron}, ${platform}.`);
    return file;
  });
  return opened;
}

export function log(event: string, error?: unknown): void {
  // A failure to log must not be logged in turn.
  openLog()
    .then((file) => file.log(event, error))
    .catch(() => {});
}

export function logFailures(): void {
  process.on('uncaughtExceptionMonitor', (error) => log('An error was not caught:', error));
  process.on('unhandledRejection', (error) => log('A failure was not handled:', error));
  process.on('worker', (worker) => worker.on('error', (error) => log('A worker crashed:', error)));
  app.on('child-process-gone', (_, { type, reason }) => log(`A ${type} process ended: ${reason}.`));
}
