import { posix } from 'node:path';
import type { ModuleResolver, Project, ResolvedModule } from '../../language';
import { conftests } from './fixtures';

const foldersAbove = (path: string): string[] => {
  const folder = posix.dirname(path);
  return folder === '.' ? ['.'] : [folder, ...foldersAbove(folder)];
};

export function pythonModules({ paths }: Project): ModuleResolver {
  const folders = new Set([...paths].filter((path) => path.endsWith('.py')).flatMap(foldersAbove));
  const isPackage = (folder: string) => paths.has(posix.join(folder, '__init__.py'));
  // Any folder that contains a top-level package may be on the import path, as `src` and a monorepo's members
  // are.
  const installed = new Set(
    [...folders]
      .filter((folder) => isPackage(folder) && !foldersAbove(folder).some(isPackage))
      .map((folder) => posix.dirname(folder)),
  );

  const fileAt = (path: string) =>
    [posix.join(path, '__init__.py'), `${path}.py`].find((file) => paths.has(file));

  function moduleAt(path: string): ResolvedModule {
    const file = fileAt(path);
    if (file) return { paths: [file] };
    const isProject = installed.has(posix.join(path, 'src'));
    return folders.has(path) && !isProject ? { paths: [] } : undefined;
  }

  function resolveAbsolute(names: string[], fromPath: string): ResolvedModule {
    const [top = ''] = names;
    const near = foldersAbove(fromPath)
      .filter((folder) => folder === '.' || !isPackage(folder))
      .flatMap((folder) => [folder, posix.join(folder, 'src')]);
    const root =
      near.find((folder) => fileAt(posix.join(folder, top))) ??
      [...installed].find((folder) => isPackage(posix.join(folder, top)));
    if (root !== undefined) return moduleAt(posix.join(root, ...names));
    // A package without `__init__.py` may continue outside the repository.
    return near.map((folder) => moduleAt(posix.join(folder, ...names))).find(Boolean) ?? 'external';
  }

  return {
    resolveModule(specifier, fromPath) {
      if (specifier === conftests)
        return {
          paths: foldersAbove(fromPath).flatMap((folder) => fileAt(posix.join(folder, 'conftest')) ?? []),
        };
      const dots = specifier.search(/[^.]|$/);
      const names = specifier.slice(dots).split('.');
      if (dots === 0) return resolveAbsolute(names, fromPath);
      return moduleAt(posix.join(fromPath, '../'.repeat(dots), ...names, '.'));
    },
    submodule: (specifier, name) => (specifier.endsWith('.') ? specifier + name : `${specifier}.${name}`),
  };
}
