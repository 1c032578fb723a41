import type { Citation, LineRange } from '../../schemas/citation';
import { objectIdSchema } from '../../schemas/git';
import type { Ledger, Version } from '../ledger';
import type { Reference } from './written-citation';

export type CitationProblem = 'unread' | 'ambiguous' | 'misquoted' | 'malformed';

export interface Resolution {
  /** Its `sha256` is empty if the bytes are not known. `null` if it names no lines. */
  citation: Citation | null;
  problem?: CitationProblem;
}

const fewestDigits = 4;

/** The versions whose hash begins most like the given one, which may be cut short or mistyped further on. */
function closestBy(
  part: 'sha256' | 'rev',
  given: string | undefined,
  versions: readonly Version[],
): Version[] {
  for (let length = Math.min(given?.length ?? 0, 64); length >= fewestDigits; length--) {
    const found = versions.filter(({ source }) => source[part]?.startsWith(given?.slice(0, length) ?? ''));
    if (found.length > 0) return found;
  }
  return [];
}

/** What a reference may mean. Which lines it names plays no part, so the choice cannot favour it. */
function possibleVersions({ sha256, rev, stage }: Reference, all: readonly Version[]): readonly Version[] {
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

/** A file that has not changed since a commit is often read partly there, in a diff, and partly on disk. */
function sameBytesCovering(lines: LineRange, version: Version, all: readonly Version[]): Version {
  const { path, sha256 } = version.source;
  const twins = all.filter(({ source }) => source.path === path && source.sha256 === sha256);
  return [version, ...twins].find((one) => one.covers(lines)) ?? version;
}

/** A link that has lost its lines can mean only the one range that was read. */
function onlyRange(versions: readonly Version[]): LineRange | undefined {
  const [first, ...others] = versions.flatMap(({ reads }) => reads);
  const isSame = ({ startLine, endLine }: LineRange) =>
    startLine === first?.startLine && endLine === first.endLine;
  return others.every(isSame) ? first : undefined;
}

function asWritten(
  reference: Reference,
  path: string,
  { startLine, endLine }: LineRange,
  ledger: Ledger,
): Citation {
  const { repositoryId = ledger.repositoryId, sha256 = '', stage } = reference;
  const rev = objectIdSchema.safeParse(reference.rev).data;
  return { repositoryId, path, startLine, endLine, sha256: sha256.length === 64 ? sha256 : '', rev, stage };
}

/** Finds in the ledger what a model meant. It is verified only if every version that it may mean was read. */
export function resolveReference(reference: Reference, ledger: Ledger): Resolution {
  const written = reference.paths.find((name) => ledger.pathsEndingIn(name).length > 0) ?? reference.paths[0];
  if (!written) return { citation: null, problem: 'malformed' };
  const paths = ledger.pathsEndingIn(written);
  const read = paths.flatMap((path) => ledger.versionsOf(path));
  const hasKnownHash = closestBy('sha256', reference.sha256, read).length > 0;
  const { repositoryId = ledger.repositoryId } = reference;
  const isForeign = !hasKnownHash && !ledger.repositoryId.startsWith(repositoryId.slice(0, fewestDigits));
  const versions = isForeign ? [] : possibleVersions(reference, read);
  const lines = reference.lines ?? onlyRange(versions);
  if (!lines || lines.startLine < 1 || lines.endLine < lines.startLine)
    return { citation: null, problem: 'malformed' };

  const meant = hasKnownHash ? [...new Set(versions.map(({ source }) => source.path))] : paths;
  if (meant.length > 1)
    return { citation: asWritten(reference, written, lines, ledger), problem: 'ambiguous' };
  const latest = versions.findLast(({ isOldSide }) => !isOldSide) ?? versions.at(-1);
  if (!latest)
    return { citation: asWritten(reference, meant[0] ?? written, lines, ledger), problem: 'unread' };
  const covering = versions.filter((one) => sameBytesCovering(lines, one, read).covers(lines)).length;
  const citation = sameBytesCovering(lines, latest, read).cite(lines);
  if (covering === versions.length) return { citation };
  return { citation, problem: covering > 0 ? 'ambiguous' : 'unread' };
}
