import { isUtf8 } from 'node:buffer';
import { readObjectSizes } from '../git/commands/cat-file';
import type { Repository } from '../git/repository';
import { readText } from '../git/run';
import { decodeAs, detectEncoding } from '../reader/decode';
import { type FileBytes, readBlobs, readFileBytes, sha256Of } from '../reader/file-bytes';
import type { FileConflict, SideName, WholeFileConflict } from '../schemas/conflict';
import { defaultMarkerSize } from '../schemas/conflict-markers';
import { submoduleMode } from '../schemas/git';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import { withDistinctMarkers } from './distinct-markers';
import { findEditorEncoding } from './edited-bytes';
import { findPassages } from './passages';
import { findRenames } from './renames';
import { type ConflictStages, listStages } from './stages';

const maxBytes = 5 * 1024 * 1024;

interface ConflictState {
  stages: ConflictStages;
  onDisk: FileBytes;
  version: string;
}

export async function readConflictState(repository: Repository, path: string): Promise<ConflictState> {
  const stages = (await listStages(repository)).get(path);
  if (!stages) {
    throw new Refusal('not_found', msg`${path} is not in conflict.`, msg`It may have been resolved already.`);
  }
  const onDisk = await readFileBytes(repository, { path }, { maxBytes });
  const content = onDisk.kind === 'bytes' ? sha256Of(onDisk.bytes) : onDisk;
  return { stages, onDisk, version: sha256Of(JSON.stringify([stages, content])) };
}

async function markerSizeOf(repository: Repository, path: string): Promise<number> {
  const answer = await readText(repository, ['check-attr', '-z', '--stdin', 'conflict-marker-size'], {
    input: path,
  });
  return Number(answer.split('\0')[2]) || defaultMarkerSize;
}

/** Reads a conflicted file: as text with its three stages where possible, or else as a choice between whole files. */
export async function readConflict(repository: Repository, path: string): Promise<FileConflict> {
  const { stages, onDisk, version } = await readConflictState(repository, path);
  const { base, ours, theirs } = stages;
  const ids = Object.values(stages).map(({ id }) => id);
  const present = { base: Boolean(base), ours: Boolean(ours), theirs: Boolean(theirs) };
  const renames = ours && theirs ? [] : await findRenames(repository, path);
  const common = { path, version, sidesVersion: sha256Of(JSON.stringify([path, stages])), present, renames };

  async function wholeFile(kind: WholeFileConflict['kind']): Promise<WholeFileConflict> {
    const sizes = await readObjectSizes(repository, ids);
    return {
      ...common,
      kind,
      sizes: { ours: sizes.get(ours?.id ?? '') ?? null, theirs: sizes.get(theirs?.id ?? '') ?? null },
    };
  }

  if (!ours || !theirs) return wholeFile(renames.length > 1 ? 'renamed' : 'deleted');
  if ([ours.mode, theirs.mode].includes(submoduleMode)) return wholeFile('submodule');
  if ([ours.mode, theirs.mode].includes('120000')) return wholeFile('link');

  const blob = await readBlobs(repository, ids, { maxBytes });
  const nothing = { kind: 'bytes', bytes: Buffer.alloc(0) } as const;
  const versions = [
    base ? blob(base.id) : nothing,
    blob(ours.id),
    blob(theirs.id),
    onDisk.kind === 'missing' ? nothing : onDisk,
  ];
  // The stages are read as the working file is, so that a line is the same text in each.
  const workingBytes = onDisk.kind === 'bytes' ? onDisk.bytes : nothing.bytes;
  const working = await findEditorEncoding(repository, path, workingBytes);
  const isUnicode = working === 'utf-8' && isUtf8(workingBytes);
  const texts: string[] = [];
  for (const content of versions) {
    if (content.kind !== 'bytes') return wholeFile('tooLarge');
    const encoding = detectEncoding(content.bytes, isUnicode ? undefined : working)?.encoding;
    // Git merges UTF-16 as binary: it leaves our side on disk, with no markers.
    if (!encoding || content.bytes.includes(0)) return wholeFile('binary');
    texts.push(decodeAs(content.bytes, encoding));
  }
  const [baseText = '', ourText = '', theirText = '', result = ''] = texts;
  const sides = { base: baseText, ours: ourText, theirs: theirText };
  const marked = withDistinctMarkers(result, sides, await markerSizeOf(repository, path));
  const passages = findPassages(path, { ...sides, result: marked.result }, marked.markerSize);
  return { ...common, kind: 'text', ...sides, ...marked, passages };
}

/** Reads one side's bytes. Returns `null` if that side has no such file, or a very large one. */
export async function readSideBytes(
  repository: Repository,
  path: string,
  side: SideName,
): Promise<Buffer | null> {
  const content = await readFileBytes(repository, { path, stage: side === 'ours' ? 2 : 3 }, { maxBytes });
  return content.kind === 'bytes' ? content.bytes : null;
}
