import type { Repository } from '../../git/repository';
import type { FileDiffRequest, Sides } from '../../schemas/diff';
import { msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import { type FileBytes, readBlobs, readFileBytes } from '../file-bytes';

interface Side {
  size: number;
  /** `null` for a file over the limit. */
  bytes: Buffer | null;
}

export function mapSides<From, To>(
  { before, after }: Sides<From>,
  map: (side: From) => To | null,
): Sides<To> {
  return { before: before === null ? null : map(before), after: after === null ? null : map(after) };
}

/** Whether the new side is a file in the working tree. */
export function isOnDisk({ comparison: { kind }, file }: FileDiffRequest): boolean {
  return (kind === 'unstaged' || kind === 'uncommitted') && !file.newId && file.status !== 'deleted';
}

/** Both versions of a changed file. */
export async function readSides(
  repository: Repository,
  request: FileDiffRequest,
  options: { maxBytes: number; signal: AbortSignal | undefined },
): Promise<Sides<Side>> {
  const { file } = request;
  const ids = { before: file.oldId, after: file.newId };
  const blob = await readBlobs(repository, [ids.before ?? [], ids.after ?? []].flat(), options);
  const sides: Sides<FileBytes> = mapSides(ids, blob);
  if (isOnDisk(request)) sides.after = await readFileBytes(repository, { path: file.path }, options);
  return mapSides(sides, (side) => {
    if (side.kind === 'missing') return null;
    if (side.kind === 'bytes') return { size: side.bytes.length, bytes: side.bytes };
    if (side.kind === 'too_large') return { size: side.size, bytes: null };
    throw new Refusal(
      'not_found',
      msg`This clone lacks the content of ${file.path}.`,
      msg`Fetch from the remote and try again. If it stays missing, clone the repository afresh.`,
    );
  });
}
