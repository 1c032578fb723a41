import { useMemo } from 'react';
import { foldersAbove } from '../../core/schemas/changes';
import { shortId } from '../../core/schemas/git';
import { baseName } from '../../core/schemas/paths';
import { useRead, useRefs } from '../app/queries';

export interface Completion {
  kind: 'file' | 'folder' | 'symbol' | 'branch' | 'commit';
  /** What follows the @. */
  target: string;
  label: string;
  detail: string;
}

const most = { paths: 6, symbols: 5, branches: 2, commits: 3, symbolCharacters: 300 };
/** Long enough to stay the name of one commit. */
const idLength = 10;

/** Whole names first, then those that start with the text, then those that hold it. */
function rank(name: string, wanted: string): number {
  const lower = name.toLowerCase();
  return [lower === wanted, lower.startsWith(wanted), lower.includes(wanted), true].indexOf(true);
}

function matchingPaths(paths: readonly string[], wanted: string): string[] {
  return paths
    .filter((path) => path.toLowerCase().includes(wanted))
    .map((path) => ({ path, order: rank(baseName(path), wanted) * 10_000 + path.length }))
    .sort((one, other) => one.order - other.order)
    .slice(0, most.paths)
    .map(({ path }) => path);
}

/** What an @ and the text after it may become. Nothing is read while `typed` is undefined. */
export function useCompletions(typed: string | undefined): Completion[] {
  const enabled = typed !== undefined;
  const wanted = typed?.toLowerCase() ?? '';
  const isName = /^[^/]+$/.test(wanted) && wanted.length <= most.symbolCharacters;
  const files = useRead('mentions.files', undefined, { enabled }).data;
  const commits = useRead('mentions.commits', undefined, { enabled }).data ?? [];
  const symbols = useRead('graph.search', typed ?? '', { enabled: isName, keepPrevious: true }).data ?? [];
  const refs = useRefs().data ?? [];
  const folders = useMemo(
    () => new Set(files?.flatMap(foldersAbove).map((folder) => folder.slice(0, -1))),
    [files],
  );
  const paths = useMemo(
    () => (enabled ? matchingPaths([...(files ?? []), ...folders], wanted) : []),
    [enabled, files, folders, wanted],
  );
  if (!enabled) return [];
  const holds = (text: string) => text.toLowerCase().includes(wanted);
  return [
    ...paths.map((path): Completion => {
      const label = baseName(path);
      return {
        kind: folders.has(path) ? 'folder' : 'file',
        target: path,
        label,
        detail: path.slice(0, -label.length),
      };
    }),
    ...symbols
      .filter(({ name }) => isName && holds(name))
      .slice(0, most.symbols)
      .map(({ name, path }): Completion => {
        const isShared =
          folders.has(name) || symbols.some((other) => other.name === name && other.path !== path);
        return { kind: 'symbol', target: isShared ? `${path}#${name}` : name, label: name, detail: path };
      }),
    ...refs
      .filter(({ name }) => wanted && holds(name))
      .slice(0, most.branches)
      .map(
        ({ name, commit }): Completion => ({
          kind: 'branch',
          target: name,
          label: name,
          detail: shortId(commit),
        }),
      ),
    ...commits
      .filter(({ id, subject }) => id.startsWith(wanted) || holds(subject))
      .slice(0, most.commits)
      .map(
        ({ id, subject }): Completion => ({
          kind: 'commit',
          target: id.slice(0, idLength),
          label: subject,
          detail: shortId(id),
        }),
      ),
  ].sort((one, other) => rank(one.label, wanted) - rank(other.label, wanted));
}
