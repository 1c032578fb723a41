import { posix } from 'node:path';
import type { Modules, Project } from '../../language';

export function goModules(project: Project): Modules {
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
      // Examples and fixtures often share one module name, and each then means its own.
      const rivals = candidates.filter(({ name }) => name === candidates[0]?.name);
      const module = rivals.find(({ folder }) => fromPath.startsWith(`${folder}/`)) ?? rivals[0];
      if (!module) return 'outside';
      const files = packages.get(posix.join(module.folder, specifier.slice(module.name.length), '.'));
      return files && { paths: files };
    },
  };
}
