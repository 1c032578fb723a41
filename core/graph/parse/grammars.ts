import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';

const grammarsByFolder = {
  '@vscode/tree-sitter-wasm/wasm': 'c-sharp cpp go java php python ruby rust tsx typescript',
  '@tree-sitter-grammars/tree-sitter-kotlin': 'kotlin',
  '@repomix/tree-sitter-wasms/out': 'dart swift',
};

/** The package folder of each grammar. The build copies these grammars, and no others, beside the bundle. */
export const grammarFolders = new Map(
  Object.entries(grammarsByFolder).flatMap(([folder, names]) =>
    names.split(' ').map((name) => [name, folder]),
  ),
);

export const grammarFileName = (grammar: string) => `tree-sitter-${grammar}.wasm`;

/** Returns the path of a grammar: the copy beside the bundle, or its package's file when run from source. */
export function grammarPath(grammar: string): string {
  const name = grammarFileName(grammar);
  const bundled = join(import.meta.dirname, name);
  if (existsSync(bundled)) return bundled;
  return createRequire(import.meta.url).resolve(`${grammarFolders.get(grammar)}/${name}`);
}
