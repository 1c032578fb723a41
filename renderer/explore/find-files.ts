import type { FileListing } from '../../core/schemas/explore';
import { bestIndexes, nameScorer } from '../../core/schemas/name-match';
import { baseName } from '../../core/schemas/paths';

/**
 * Returns a function that finds the files that best match what is typed: part of a name, after parts of its
 * folders, and perhaps a line, as in `auth/sess:30`.
 */
export function fileFinder({ paths: all, special }: FileListing) {
  const submodules = new Set(special.flatMap(({ path, type }) => (type === 'submodule' ? path : [])));
  const paths = all.filter((path) => !submodules.has(path));
  const places = paths.map((path) => path.normalize().toLowerCase());
  const names = places.map(baseName);
  return (typed: string, limit: number): { path: string; line?: number }[] => {
    const [, text = '', line] = /^(.*?)(?::(\d+)(?::\d+)?|:)?$/s.exec(typed.normalize()) ?? [];
    const words = text.split(/[\s/\\]+/).filter((word) => word && word !== '.');
    if (words.length === 0) return [];
    const score = nameScorer(words);
    // Of files with the same name, the one with the shortest path comes first.
    const scoreAt = (index: number) => {
      const place = places[index] ?? '';
      return score(names[index] ?? '', place) + place.length / 1000;
    };
    return bestIndexes(paths.length, limit, scoreAt).map((index) => ({
      path: paths[index] ?? '',
      ...(line && { line: Number(line) }),
    }));
  };
}
