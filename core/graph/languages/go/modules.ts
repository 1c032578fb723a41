import { posix } from 'node:path';
import type { ModuleResolver, Project } from '../../language';

export function goModules(project: Project): ModuleResolver {
  const packages = Map.groupBy(
    [...project.paths].filter((path) => path.endsWith('.go') && !path.endsWith('_test.go')),
    (path) => posix.dirname(path),
  );
  const modules = [...project.manifests.keys()]
    .filter((path) => posix.basename(path) === 'go.mod')
    .flatMap((path) => {
      const name = /^module\s+"?([^\s"]+)/m.exec(project.manifests.get(path) ?? '')?.[1];
      return name ? { name, folder: posix.dirname(path) } : [];
    })
    .sort((one, other) => other.name.length - one.name.length);

  return {
    resolveModule(specifier, fromPath) {
      const candidates = modules.filter(({ name }) => `${specifier}/`.startsWith(`${name}/`));
      // Examples and fixtures often share a module name, so the module that contains the importing file is
      // preferred.
      const sameNamed = candidates.filter(({ name }) => name === candidates[0]?.name);
      const module = sameNamed.find(({ folder }) => fromPath.startsWith(`${folder}/`)) ?? sameNamed[0];
      if (!module) return 'external';
      const files = packages.get(posix.join(module.folder, specifier.slice(module.name.length), '.'));
      return files && { paths: files };
    },
  };
}
