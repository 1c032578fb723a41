import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';

const maxManifestBytes = 1024 * 1024;

/** A folder's names and manifests. What is missing or unreadable is empty. */
export interface ProjectFolder {
  names: string[];
  /** Without links to folders. */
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

/** npm passes over an entry that is not text, such as a list of comments, and still runs the others. */
const table = z.record(z.string(), z.string().catch('')).catch({});
const packageSchema = z.looseObject({
  name: z.string().catch(''),
  packageManager: z.string().catch(''),
  scripts: table,
  dependencies: table,
  peerDependencies: table,
});

/** A `package.json`, or `null` if the text is not one. */
export function parsePackage(text: string) {
  return orElse(null, () => packageSchema.parse(JSON.parse(text.replace(/^\uFEFF/, ''))));
}

export function readPackage(folder: string) {
  return parsePackage(projectFolder(folder).read('package.json'));
}
