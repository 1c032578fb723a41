import type { FileListing } from '../../core/schemas/explore';
import {
  bestIndexes,
  isWholeMatch,
  nameFloors,
  nameScorer,
  scoreByPlace,
} from '../../core/schemas/name-match';
import { baseName, parentFolder } from '../../core/schemas/paths';

/**
 * Returns a function that finds the files that best match what is typed: part of a name, after parts of its
 * folders, and perhaps a line, as in `auth/sess:30`.
 */
export function fileFinder({ paths: all, special }: FileListing) {
  const submodules = new Set(special.flatMap(({ path, type }) => (type === 'submodule' ? path : [])));
  const paths = all.filter((path) => !submodules.has(path));
  const places = paths.map((path) => path.normalize().toLowerCase());
  const names = places.map(baseName);
  const floorsFor = nameFloors(names);
  const folders = [...new Set(places.map(parentFolder))];
  const positions = new Map(folders.map((folder, position) => [folder, position]));
  const folderOf = Int32Array.from(places, (place) => positions.get(parentFolder(place)) ?? 0);

  /** Returns a floor under each file's score for one word, which may be in its name or in its folder. */
  function floorsOf(word: string): Float32Array {
    const floors = floorsFor(word);
    const lower = word.toLowerCase();
    const inFolder = folders.map((folder) => folder.includes(lower));
    for (let index = 0; index < floors.length; index++) {
      if (inFolder[folderOf[index] ?? 0])
        floors[index] = Math.min(floors[index] ?? 0, scoreByPlace(names[index] ?? ''));
    }
    return floors;
  }

  return (typed: string, limit: number): { path: string; line?: number; isExact: boolean }[] => {
    const [, text = '', line] = /^(.*?)(?::(\d+)(?::\d+)?|:)?$/s.exec(typed.normalize()) ?? [];
    const words = text.split(/[\s/\\]+/).filter((word) => word && word !== '.');
    if (words.length === 0) return [];
    const score = nameScorer(words);
    // Of files with the same name, the one with the shortest path comes first.
    const scoreAt = (index: number) => {
      const place = places[index] ?? '';
      return score(names[index] ?? '', place) + place.length / 1000;
    };
    const [floors, ...others] = words.map(floorsOf).reverse();
    const scoreIfPossible = (index: number) =>
      others.some((other) => other[index] === Infinity) ? Infinity : scoreAt(index);
    return bestIndexes(paths.length, limit, scoreIfPossible, floors).map((index) => ({
      isExact: isWholeMatch(scoreAt(index)),
      path: paths[index] ?? '',
      ...(line && { line: Number(line) }),
    }));
  };
}
