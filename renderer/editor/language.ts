import { baseName } from '../../core/schemas/paths';
import type { Monaco } from './monaco';

/** For files that have no grammar of their own, the grammar that colours them best. */
const fallbackLanguages: [name: RegExp, language: string][] = [
  [/\.(?:json[c5l]?|ipynb|webmanifest)$|^\.(?:babel|eslint|prettier)rc$/, 'javascript'],
  [/\.(?:toml|cfg|conf)$|^\.(?:env|npmrc|gitmodules)/, 'ini'],
  [/\.(?:vue|svelte|astro)$/, 'html'],
  [/\.(?:zsh|fish|mk)$|^(?:makefile|\.(?:bash|zsh)rc|\.\w+ignore)$/, 'shell'],
  [/\.(?:gradle|groovy)$/, 'java'],
  [/\.(?:plist|resx|storyboard)$/, 'xml'],
  [/\.mm$/, 'objective-c'],
  [/\.mdx$/, 'markdown'],
  [/^dockerfile\./, 'dockerfile'],
];

export function languageOf(monaco: Monaco, path: string): string {
  const name = baseName(path).toLowerCase();
  const own = monaco.languages
    .getLanguages()
    .find(
      ({ extensions = [], filenames = [] }) =>
        filenames.some((known) => known.toLowerCase() === name) ||
        extensions.some((end) => name.endsWith(end)),
    );
  return own?.id ?? fallbackLanguages.find(([pattern]) => pattern.test(name))?.[1] ?? 'plaintext';
}
