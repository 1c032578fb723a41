/* The only place that chooses between Git and the library. The library is loaded only where Git is missing. */
import type { Reads, Streams } from './reads';
import type { GitFolder } from './repository';

type AnyRead = (folder: GitFolder, ...rest: unknown[]) => Promise<unknown>;
type AnyStream = (folder: GitFolder, ...rest: unknown[]) => AsyncGenerator<unknown>;

/** Makes a read that runs `withGit`, or the library's read of the same name where Git is missing or too old. */
export function withLibraryFallback<Name extends keyof Reads>(name: Name, withGit: Reads[Name]): Reads[Name] {
  const read: AnyRead = async (folder, ...rest) => {
    const chosen = folder.withoutGit ? (await import('./library/reads')).libraryReads[name] : withGit;
    return (chosen as AnyRead)(folder, ...rest);
  };
  return read as Reads[Name];
}

/** As `withLibraryFallback`, for a read that yields batches. */
export function streamWithLibraryFallback<Name extends keyof Streams>(
  name: Name,
  withGit: Streams[Name],
): Streams[Name] {
  const stream: AnyStream = async function* (folder, ...rest) {
    const chosen = folder.withoutGit ? (await import('./library/reads')).libraryStreams[name] : withGit;
    yield* (chosen as AnyStream)(folder, ...rest);
  };
  return stream as Streams[Name];
}

/** The working tree and Git directories of the repository that holds a folder, or `null` if none does. */
export async function findCheckoutWithLibrary(folder: string) {
  return (await import('./library/locate')).findCheckout(folder);
}
