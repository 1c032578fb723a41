/*
 * An object never changes, so a read that names only object ids gives the same answer each time. A plan is rehearsed
 * when it is proposed, shown and approved, and its journal entry compares the same commits again.
 */
import { hash } from 'node:crypto';
import { join } from 'node:path';
import { readStamp } from '../files/stamp';
import { isObjectId } from '../formats/object-id';
import type { Repository } from '../repository';
import { type GitOptions, readGit } from '../run';

const mostBytesKept = 8 << 20;
const mostAnswersKept = 2000;

/** The exceptions: these change when history is deepened, grafted or replaced, or when `git gc` prunes objects. */
const historyFiles = [
  'shallow',
  'info/grafts',
  'refs/replace',
  'packed-refs',
  'reftable/tables.list',
  'objects/pack',
];

/** The answers, from the least to the most recently used. */
const answers = new Map<string, Buffer>();
let bytesKept = 0;

function keep(key: string, answer: Buffer): void {
  if (answer.length > mostBytesKept / 4) return;
  if (!answers.delete(key)) bytesKept += answer.length;
  answers.set(key, answer);
  for (const [oldest, { length }] of answers) {
    if (bytesKept <= mostBytesKept && answers.size <= mostAnswersKept) break;
    answers.delete(oldest);
    bytesKept -= length;
  }
}

interface ByIdsOptions extends Pick<GitOptions, 'signal' | 'paths' | 'expect'> {
  input?: string;
  /** The files, besides objects, that the answer depends on. */
  dependsOn?: readonly string[];
}

/**
 * Runs a read whose answer depends only on the objects that `revisions` name, and returns its output. If all of them
 * are ids, Git is asked once. A failure, or an answer that came with a warning, is not kept.
 */
export async function readByIds(
  repository: Repository,
  revisions: readonly string[],
  args: readonly string[],
  { dependsOn = [], ...options }: ByIdsOptions = {},
): Promise<Buffer> {
  if (!revisions.every((revision) => isObjectId(repository, revision)))
    return (await readGit(repository, args, options)).stdout;
  options.signal?.throwIfAborted();
  const { gitDir, commonDir, scratchObjects } = repository;
  const stamps = [...historyFiles.map((name) => join(commonDir, name)), ...dependsOn].map(readStamp);
  const key = hash(
    'sha256',
    JSON.stringify([gitDir, scratchObjects, stamps, args, options.paths, options.input]),
  );
  const known = answers.get(key);
  const { stdout, stderr } = known ? { stdout: known, stderr: '' } : await readGit(repository, args, options);
  if (!stderr) keep(key, stdout);
  return stdout;
}
