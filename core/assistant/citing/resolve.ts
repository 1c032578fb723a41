import type { Citation, LineRange } from '../../schemas/citation';
import { objectIdSchema } from '../../schemas/git';
import type { FileVersion, Ledger } from '../ledger';
import type { WrittenCitation } from './written-citation';

export type CitationProblem = 'unread' | 'ambiguous' | 'misquoted' | 'unsupported' | 'malformed';

export interface ResolvedCitation {
  /** The citation, with an empty `sha256` if the file was not read. It is `null` if no lines are named. */
  citation: Citation | null;
  problem?: CitationProblem;
}

const fewestDigits = 4;

/**
 * Returns the versions whose hash shares the longest prefix with the given one, which may be truncated or
 * mistyped.
 */
function closestBy(
  part: 'sha256' | 'rev',
  given: string | undefined,
  versions: readonly FileVersion[],
): FileVersion[] {
  for (let length = Math.min(given?.length ?? 0, 64); length >= fewestDigits; length--) {
    const found = versions.filter(({ source }) => source[part]?.startsWith(given?.slice(0, length) ?? ''));
    if (found.length > 0) return found;
  }
  return [];
}

/**
 * Returns the file versions that a written citation may mean. The cited lines are ignored, so that the choice
 * cannot favour a version that happens to cover them.
 */
function possibleVersions(
  { sha256, rev, stage }: WrittenCitation,
  all: readonly FileVersion[],
): readonly FileVersion[] {
  const onDisk = all.filter(({ source }) => !source.rev && rev && !sha256 && source.sha256.startsWith(rev));
  if (onDisk.length > 0) return onDisk;
  const sameBytes = closestBy('sha256', sha256, all);
  const among = sameBytes.length > 0 ? sameBytes : all;
  const samePlace = rev
    ? closestBy('rev', rev, among)
    : among.filter(({ source }) => !source.rev && source.stage === stage);
  if (sameBytes.length > 0) return samePlace.length > 0 ? samePlace : sameBytes;
  if (rev || stage !== undefined) return samePlace;
  if (sha256) return all;
  const newSides = all.filter(({ isOldSide }) => !isOldSide);
  return [samePlace, newSides].find((versions) => versions.length > 0) ?? all;
}

/**
 * Returns a version with the same bytes that covers the lines. An unchanged file is often read partly in a
 * commit's diff and partly on disk.
 */
function sameBytesCovering(lines: LineRange, version: FileVersion, all: readonly FileVersion[]): FileVersion {
  const { path, sha256 } = version.source;
  const identical = all.filter(({ source }) => source.path === path && source.sha256 === sha256);
  return [version, ...identical].find((one) => one.covers(lines)) ?? version;
}

/** Returns the only range that was read, if there is just one. A link without lines can mean nothing else. */
function onlyRange(versions: readonly FileVersion[]): LineRange | undefined {
  const [first, ...others] = versions.flatMap(({ reads }) => reads);
  const isSame = ({ startLine, endLine }: LineRange) =>
    startLine === first?.startLine && endLine === first.endLine;
  return others.every(isSame) ? first : undefined;
}

function asWritten(
  written: WrittenCitation,
  path: string,
  { startLine, endLine }: LineRange,
  ledger: Ledger,
): Citation {
  const { repositoryId = ledger.repositoryId, sha256 = '', stage } = written;
  const rev = objectIdSchema.safeParse(written.rev).data;
  return { repositoryId, path, startLine, endLine, sha256: sha256.length === 64 ? sha256 : '', rev, stage };
}

/**
 * Resolves a written citation against the ledger. It is verified only if the lines were read in every version
 * that it may mean.
 */
export function resolveCitation(written: WrittenCitation, ledger: Ledger): ResolvedCitation {
  const writtenPath = written.paths.find((name) => ledger.pathsEndingIn(name).length > 0) ?? written.paths[0];
  if (!writtenPath) return { citation: null, problem: 'malformed' };
  const paths = ledger.pathsEndingIn(writtenPath);
  const read = paths.flatMap((path) => ledger.versionsOf(path));
  const hasKnownHash = closestBy('sha256', written.sha256, read).length > 0;
  const { repositoryId = ledger.repositoryId } = written;
  const isForeign = !hasKnownHash && !ledger.repositoryId.startsWith(repositoryId.slice(0, fewestDigits));
  const versions = isForeign ? [] : possibleVersions(written, read);
  const lines = written.lines ?? onlyRange(versions);
  if (!lines || lines.startLine < 1 || lines.endLine < lines.startLine)
    return { citation: null, problem: 'malformed' };

  const meant = hasKnownHash ? [...new Set(versions.map(({ source }) => source.path))] : paths;
  if (meant.length > 1)
    return { citation: asWritten(written, writtenPath, lines, ledger), problem: 'ambiguous' };
  const latest = versions.findLast(({ isOldSide }) => !isOldSide) ?? versions.at(-1);
  if (!latest)
    return { citation: asWritten(written, meant[0] ?? writtenPath, lines, ledger), problem: 'unread' };
  const covering = versions.filter((one) => sameBytesCovering(lines, one, read).covers(lines)).length;
  const citation = sameBytesCovering(lines, latest, read).cite(lines);
  if (covering === versions.length) return { citation };
  return { citation, problem: covering > 0 ? 'ambiguous' : 'unread' };
}
