import { type ConfigEntry, configValues } from './config-entry';

/** One value of `remote.<name>.fetch` or `remote.<name>.push`. */
interface Refspec {
  source: string;
  /** Empty if the refspec gives none. */
  destination: string;
  force: boolean;
  /** Written with `^`: it excludes what its source matches. */
  negative: boolean;
}

export function listRefspecs(
  config: readonly ConfigEntry[],
  remote: string,
  direction: 'fetch' | 'push',
): Refspec[] {
  return configValues(config, `remote.${remote}.${direction}`).map((text) => {
    const [, mark, source = '', destination = ''] = /^([+^]?)([^:]*):?(.*)$/s.exec(text) ?? [];
    return { source, destination, force: mark === '+', negative: mark === '^' };
  });
}

/** Where a refspec sends a ref, or `null` if it does not match. A source without `*` may be a short name. */
export function mapRef({ source, destination }: Refspec, ref: string): string | null {
  const [before = '', after] = source.split('*');
  if (after === undefined) {
    return ['', 'refs/', 'refs/heads/'].some((prefix) => prefix + source === ref) ? destination : null;
  }
  if (ref.length < before.length + after.length || !ref.startsWith(before) || !ref.endsWith(after))
    return null;
  return destination.replace('*', () => ref.slice(before.length, ref.length - after.length));
}

export function isExcluded(refspecs: readonly Refspec[], ref: string): boolean {
  return refspecs.some((refspec) => refspec.negative && mapRef(refspec, ref) !== null);
}

/** The full name of the branch that a refspec, or `branch.<name>.merge`, may give in short. */
export function fullBranchName(name: string): string {
  if (name.startsWith('refs/')) return name;
  return name.startsWith('heads/') ? `refs/${name}` : `refs/heads/${name}`;
}

/** The local ref in which a fetch records one of the remote's refs, or `null` if it is not fetched. */
export function findTrackingRef(config: readonly ConfigEntry[], remote: string, ref: string): string | null {
  const refspecs = listRefspecs(config, remote, 'fetch');
  if (isExcluded(refspecs, ref)) return null;
  return refspecs.map((refspec) => mapRef(refspec, ref)).find(Boolean) ?? null;
}
