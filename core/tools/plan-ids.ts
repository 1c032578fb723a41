import { listChangedFiles } from '../git/commands/diff';
import { traitsOf } from '../plans/operations/table';
import { decode } from '../reader/decode';
import { readBlobs } from '../reader/file-bytes';
import { maskFile } from '../reader/masking/masked-file';
import { loadPolicy, maxSharedBytes } from '../reader/policy/policy';
import { submoduleMode } from '../schemas/git';
import { msg } from '../schemas/message';
import type { Operation } from '../schemas/operation';
import type { Plan, Preview } from '../schemas/plan';
import { hasCode, Refusal } from '../schemas/refusal';
import { keyedHash, sharedHunkIdLength } from '../settings/keyed-hash';
import { searchesMessages } from './arguments';
import type { ToolContext } from './tool';

const filesAtOnce = 100;

async function holdsSecret(diff: NonNullable<Preview['diff']>, { repository, signal }: ToolContext) {
  const { withholds } = await loadPolicy(repository, [], signal);
  const changed = await listChangedFiles(repository, { kind: 'commits', ...diff }, { signal });
  const sides = changed.flatMap(({ path, oldPath, oldId, newId, oldMode, newMode }) => [
    ...(oldId && oldMode !== submoduleMode ? [{ path: oldPath, id: oldId }] : []),
    ...(newId && newMode !== submoduleMode ? [{ path, id: newId }] : []),
  ]);
  if (sides.some(({ path }) => withholds(path))) return true;
  while (sides.length > 0) {
    const batch = sides.splice(0, filesAtOnce);
    const ids = batch.map(({ id }) => id);
    const blob = await readBlobs(repository, ids, { maxBytes: maxSharedBytes, signal });
    for (const { path, id } of batch) {
      const found = blob(id);
      if (found.kind !== 'bytes') continue;
      const { text = '', unsure } = decode(found.bytes) ?? {};
      if (maskFile(path, text, unsure ? found.bytes : undefined) !== text) return true;
    }
  }
  return false;
}

/** Removes or rekeys the ids in a plan that could be used to test a guess at an uncommitted secret. */
export async function withoutRevealingIds(plan: Plan, context: ToolContext): Promise<Plan> {
  const { preview, operation } = plan;
  const keyed = (id: string) => keyedHash('plan', plan.id, id).slice(0, id.length);
  const isTelling =
    preview.diff !== null &&
    traitsOf(operation).previewsWorkingFiles &&
    (await holdsSecret(preview.diff, context).catch((error) => {
      // Git may have pruned an old plan's trees.
      if (hasCode(error, 'invalid_settings', 'git_failed')) return true;
      throw error;
    }));
  const resultTree = preview.resultTree && keyed(preview.resultTree);
  // A break names a rehearsed commit, which with no diff has not been searched for secrets.
  const hidesCommits = isTelling || (preview.diff === null && traitsOf(operation).previewsWorkingFiles);
  const breaks =
    preview.breaks && hidesCommits
      ? preview.breaks.map(({ citation: _, rev, ...found }) => ({ ...found, rev: keyed(rev) }))
      : preview.breaks;
  return {
    ...plan,
    version: keyed(plan.version),
    preview: { ...preview, breaks, ...(isTelling && { resultTree, diff: null }) },
  };
}

/** Returns every string in an operation that may be a revision. */
function revisionsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  const fields = Object.entries(value ?? {}).filter(([name]) => !['message', 'paths', 'path'].includes(name));
  return fields.flatMap(([, field]) => revisionsIn(field));
}

export function hasNoMessageSearch(operation: Operation): boolean {
  return !revisionsIn(operation).some(searchesMessages);
}

/**
 * Throws unless every hunk id has the keyed form that tools are given. Accepting a plain id would confirm a
 * guess at the content that it was computed from.
 */
export function requireSharedHunkIds(operation: Operation): void {
  const id = traitsOf(operation).hunkIds?.find(({ length }) => length !== sharedHunkIdLength);
  if (id === undefined) return;
  throw new Refusal(
    'stale',
    msg`No uncommitted hunk has the id ${id}.`,
    msg`Read the diff again: ids change when the file does.`,
  );
}
