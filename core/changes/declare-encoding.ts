import { join } from 'node:path';
import type { Repository } from '../git/repository';
import { transact } from '../journal/transact';
import { msg } from '../schemas/message';
import type { EncodingChoice } from '../schemas/reading';
import { appendRules } from './append-rules';

/** Declares a file's encoding for this clone, in an attribute that does not make Git convert the file. */
export function declareEncoding(repository: Repository, { path, encoding }: EncodingChoice): Promise<void> {
  // Git reads a quoted pattern as C does, and has no `\u` escapes.
  const pattern = `/${path.replace(/[\\*?[\]]/g, '\\$&')}`
    .replace(/["\\]/g, '\\$&')
    .replace(/[\r\n]/g, (end) => (end === '\r' ? '\\r' : '\\n'));
  const file = join(repository.commonDir, 'info', 'attributes');
  return transact(repository, { summary: msg`Read ${path} as ${encoding}`, files: [] }, () =>
    appendRules(file, [`"${pattern}" encoding=${encoding}`]),
  );
}
