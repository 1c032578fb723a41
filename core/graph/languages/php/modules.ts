import { posix } from 'node:path';
import { parse } from 'jsonc-parser';
import { z } from 'zod';
import type { ModuleResolver, Project } from '../../language';

const autoload = z
  .object({ 'psr-4': z.record(z.string(), z.union([z.string(), z.array(z.string())])) })
  .catch({ 'psr-4': {} });
const composer = z.object({ autoload, 'autoload-dev': autoload });

/**
 * Resolves a class to its file as Composer's autoloader does. This serves imports only; names are resolved
 * through namespaces.
 */
export function phpModules(project: Project): ModuleResolver {
  const roots = [...project.manifests.keys()]
    .filter((path) => posix.basename(path) === 'composer.json')
    .flatMap((path) =>
      Object.values(composer.safeParse(parse(project.manifests.get(path) ?? '')).data ?? {})
        .flatMap((section) => Object.entries(section['psr-4']))
        .flatMap(([prefix, folders]) =>
          [folders].flat().map((folder) => ({ prefix, folder: posix.join(path, '..', folder) })),
        ),
    );
  return {
    resolveModule(specifier) {
      const file = roots
        .filter(({ prefix }) => specifier.startsWith(prefix))
        .map(({ prefix, folder }) =>
          posix.join(folder, `${specifier.slice(prefix.length).replaceAll('\\', '/')}.php`),
        )
        .find((path) => project.paths.has(path));
      return file ? { paths: [file] } : 'external';
    },
  };
}
