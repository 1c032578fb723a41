import { join } from 'node:path';
import type { WriteLock } from '../git/lock';
import type { IgnoreRequest } from '../schemas/changes';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import { appendRules } from './append-rules';

function literal(name: string): string {
  if (/[\r\n]/.test(name)) {
    throw new Refusal(
      'invalid_argument',
      msg`An ignore rule cannot hold the line break in ${JSON.stringify(name)}.`,
      msg`Rename the file, or ignore its folder.`,
    );
  }
  return name.replace(/[\\*?[\]]| $/g, '\\$&');
}

/** Adds rules that match what was named and nothing else. The rest of the file stays as it is. */
export async function ignore({ repository }: WriteLock, { what, privately }: IgnoreRequest): Promise<void> {
  // The leading slash ties a rule to one place, and keeps a `#` or `!` from being read as syntax.
  const rules =
    'paths' in what ? what.paths.map((path) => `/${literal(path)}`) : [`*.${literal(what.extension)}`];
  const file = privately
    ? join(repository.commonDir, 'info', 'exclude')
    : join(repository.root, '.gitignore');
  await appendRules(file, rules);
}
