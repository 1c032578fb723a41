import { onTestFinished } from 'vitest';
import { sandbox } from './isolate';
import { startKeyringDaemon } from './keyring-daemon';

/** A keyring for the running unit test. Gives the variables that reach it. */
export async function startKeyring() {
  const { variables, stop } = await startKeyringDaemon(sandbox);
  onTestFinished(stop);
  return variables;
}
