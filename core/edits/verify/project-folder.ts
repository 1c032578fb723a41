import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';

const maxManifestBytes = 1024 * 1024;

/** Reads a folder's entries and manifests. Anything missing or unreadable is returned as empty. */
export interface ProjectFolder {
  names: string[];
  /** The subfolders, not counting symbolic links. */
  folders: string[];
  has(name: string): boolean;
  read(name: string): string;
}

function orElse<T>(fallback: T, read: () => T): T {
  try {
    return read();
  } catch {
    return fallback;
  }
}

export function projectFolder(path: string): ProjectFolder {
  const entries = orElse([], () => readdirSync(path, { withFileTypes: true }));
  const names = entries.map(({ name }) => name).sort();
  return {
    names,
    folders: entries.flatMap((entry) => (entry.isDirectory() ? [entry.name] : [])).sort(),
    has: (name) => names.includes(name),
    read: (name) =>
      orElse('', () => {
        const found = statSync(join(path, name));
        return found.isFile() && found.size <= maxManifestBytes ? readFileSync(join(path, name), 'utf8') : '';
      }),
  };
}

/** Like npm, this ignores an entry that is not a string, such as a list of comments, and keeps the others. */
const table = z.record(z.string(), z.string().catch('')).catch({});
const packageSchema = z.looseObject({
  name: z.string().catch(''),
  packageManager: z.string().catch(''),
  scripts: table,
  dependencies: table,
  peerDependencies: table,
});

/** Parses a `package.json`, or returns `null` if the text is not one. */
export function parsePackage(text: string) {
  return orElse(null, () => packageSchema.parse(JSON.parse(text.replace(/^\uFEFF/, ''))));
}

export function readPackage(folder: string) {
  return parsePackage(projectFolder(folder).read('package.json'));
}
