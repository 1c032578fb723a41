import { posix } from 'node:path';
import type { Language } from '../language';
import { languages } from '../languages/table';

export interface Dialect {
  language: Language;
  grammar: string;
}

const byExtension = new Map<string, Dialect>(
  languages.flatMap((language) =>
    Object.entries(language.grammars).map(([extension, grammar]) => [extension, { language, grammar }]),
  ),
);

/** How a file is parsed, if it is source code. */
export function dialectOf(path: string): Dialect | undefined {
  return path.includes('node_modules/') ? undefined : byExtension.get(posix.extname(path));
}

export function isManifest(path: string): boolean {
  return !path.includes('node_modules/') && languages.some(({ manifests }) => manifests?.test(path));
}
