/*
 * A ref that has moved since Git last packed them is a file of one line. Reading it costs a thousandth of starting
 * Git. Anything less plain, such as a packed ref, a reftable or a chain of symbolic refs, is left to Git.
 */
import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isObjectId } from '../formats/object-id';
import type { Repository } from '../repository';

const plainBranch = /^refs\/heads(?:\/\w+(?:[.-]\w+)*)+(?<!\.lock)$/;

/** Returns the file's line, `null` if there is no such file, or `undefined` if it is a link or cannot be read. */
function readLine(file: string): string | null | undefined {
  try {
    const stats = lstatSync(file, { throwIfNoEntry: false });
    if (!stats) return null;
    return stats.isFile() ? readFileSync(file, 'latin1').trimEnd() : undefined;
  } catch {
    return undefined;
  }
}

function asId(repository: Repository, line: string | null | undefined): string | undefined {
  return line && isObjectId(repository, line) ? line : undefined;
}

/**
 * Says which branch `HEAD` is on, or `null` if none, and its commit if that is known. It is `undefined` if only Git
 * can tell.
 */
export function readLooseHead(repository: Repository) {
  const line = readLine(join(repository.gitDir, 'HEAD'));
  if (asId(repository, line)) return { ref: null, commit: asId(repository, line) };
  const ref = line?.match(/^ref: (.*)$/)?.[1];
  if (!ref || !plainBranch.test(ref)) return undefined;
  const target = readLine(join(repository.commonDir, ref));
  const commit = asId(repository, target);
  return commit || target === null ? { ref, commit } : undefined;
}

/** Returns the commit of `HEAD`, or of a branch given by its full name. It is `undefined` if only Git can tell. */
export function readLooseRef(repository: Repository, name: string): string | undefined {
  if (name === 'HEAD') return readLooseHead(repository)?.commit;
  return plainBranch.test(name) ? asId(repository, readLine(join(repository.commonDir, name))) : undefined;
}
