import { baseName } from '../../core/schemas/paths';
import { useRead } from './queries';

/** A file's name, with as many of its folders as tell it from the other files of that name. */
export function useShortPath(path: string): string {
  return useRead('repository.shortPath', path, { enabled: path.includes('/') }).data ?? baseName(path);
}
