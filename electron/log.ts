import './exit-after-certificates';
import { join } from 'node:path';
import logger from 'electron-log/node.js';
import { homeFolder } from '../core/settings/home';

const formatVersion = 1;

export function logFolder(): string {
  return join(homeFolder(), 'logs');
}

logger.transports.console.level = false;
// Otherwise it looks for a package.json in the current folder, and writes nothing if there is none.
logger.transports.file.setAppName('GitManager');
Object.assign(logger.transports.file, {
  resolvePathFn: () => join(logFolder(), 'gitmanager.log'),
  format: `v${formatVersion} {iso} {text}`,
  maxSize: 512 * 1024,
  writeOptions: { flag: 'a', mode: 0o600, encoding: 'utf8' },
});

/** Gives an error's kind and where it arose. Its message is left out, since it can quote a file, a prompt or a key. */
function describe(error: unknown): string[] {
  if (!(error instanceof Error)) return [];
  const kind = [error.name, 'code' in error ? error.code : '']
    .map(String)
    .filter((word) => /^\w{1,40}$/.test(word));
  const stack = error.stack ?? '';
  // The stack begins with the message, which can hold lines that look like frames.
  const frames = stack.includes(error.message)
    ? stack.slice(stack.indexOf(error.message) + error.message.length)
    : '';
  const places = frames
    .split('\n')
    .flatMap((frame) => /^ {4}at .*?([\w.-]+:\d+:\d+)\)?$/.exec(frame)?.[1] ?? []);
  return [...kind, ...places];
}

/** Writes one line. `event` must be our own text, and never hold anything from a repository, a person or a model. */
export function log(event: string, error?: unknown): void {
  logger.info([event, ...describe(error)].join(' '));
}
