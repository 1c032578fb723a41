import { posix } from 'node:path';
import type { ModuleResolver, Project, ResolvedModule } from '../../language';

/** A pseudo-specifier for a module whose members are the repository's crates. */
export const crates = '::';

const rootFile = /(^|\/)((main|lib|build)|(bin|tests|examples|benches)\/(?!mod\.rs)[^/]+)\.rs$/;

/**
 * Resolves Rust modules. A specifier is either a `use` path, which resolves to the last file along it, or
 * `./name` for `mod name;`.
 */
export function rustModules({ paths, manifests }: Project): ModuleResolver {
  const existing = (...candidates: string[]) =>
    candidates.map(posix.normalize).find((path) => paths.has(path));
  const libraries = new Map<string, string | undefined>();
  for (const [path, text] of manifests) {
    const manifest = path.endsWith('Cargo.toml') ? text : '';
    const setting = (table: string, key: string) =>
      new RegExp(`^\\[${table}\\](?:\\r?\\n(?!\\[).*)*?\\r?\\n${key}\\s*=\\s*"(.+?)"`, 'm').exec(
        manifest,
      )?.[1];
    const name = manifest && (setting('lib', 'name') ?? setting('package', 'name'));
    if (name)
      libraries.set(
        name.replaceAll('-', '_'),
        existing(posix.join(path, '..', setting('lib', 'path') ?? 'src/lib.rs')),
      );
  }

  const isRoot = (file: string) =>
    rootFile.test(file) && !existing(`${posix.dirname(file)}.rs`, posix.join(file, '../mod.rs'));

  function childOf(file: string, name: string) {
    const folder =
      isRoot(file) || posix.basename(file) === 'mod.rs' ? posix.dirname(file) : file.slice(0, -'.rs'.length);
    return existing(`${folder}/${name}.rs`, `${folder}/${name}/mod.rs`);
  }

  function parentOf(file: string) {
    if (isRoot(file)) return undefined;
    const folder = posix.join(file, posix.basename(file) === 'mod.rs' ? '../..' : '..');
    return existing(`${folder}.rs`, `${folder}/mod.rs`, `${folder}/lib.rs`, `${folder}/main.rs`);
  }

  function rootOf(file: string): string | undefined {
    const parent = parentOf(file);
    return parent && parent !== file ? rootOf(parent) : isRoot(file) ? file : undefined;
  }

  function step(file: string, name: string) {
    if (name === 'crate') return rootOf(file);
    return name === 'super' ? parentOf(file) : childOf(file, name);
  }

  const target = (file: string | undefined): ResolvedModule => (file ? { paths: [file] } : 'external');

  return {
    resolveModule(specifier, from) {
      if (specifier === crates) return { paths: [] };
      if (specifier.startsWith(crates)) return target(libraries.get(specifier.slice(crates.length)));
      // `#[path]` and build scripts can put a module anywhere, so one that is not found is not reported as
      // missing.
      if (specifier.startsWith('./')) return { paths: [childOf(from, specifier.slice(2)) ?? []].flat() };
      const [first = '', ...rest] = specifier.split('::');
      let file = step(from, first) ?? libraries.get(first);
      if (!file && /^(crate|super)$/.test(first)) return { paths: [] };
      for (const name of rest) {
        const next = file && step(file, name);
        if (!next) break;
        file = next;
      }
      return target(file);
    },
    submodule: (specifier, name) => (specifier === crates ? `${crates}${name}` : `${crates}.`),
  };
}
