import { lstatSync } from 'node:fs';
import { appendFile, mkdir, readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';

/** Adds lines to a file of ignore or attribute rules. The rest of the file stays as it is. */
export async function appendRules(file: string, rules: readonly string[]): Promise<void> {
  const found = lstatSync(file, { throwIfNoEntry: false });
  if (found && !found.isFile()) {
    throw new Refusal(
      'path_refused',
      msg`${file} is not a plain file.`,
      msg`Replace it with one, and try again.`,
    );
  }
  const existing = found ? await readFile(file, 'utf8') : '';
  const lineEnd = existing.includes('\r\n') ? '\r\n' : '\n';
  const opening = existing === '' || existing.endsWith('\n') ? '' : lineEnd;
  await mkdir(dirname(file), { recursive: true });
  await appendFile(file, opening + rules.join(lineEnd) + lineEnd);
}
