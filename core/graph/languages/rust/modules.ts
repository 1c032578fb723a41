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
  /** The root files that a manifest names, and the folders in which it says that there are no others. */
  const [named, closed] = [new Set<string>(), new Set<string>()];
  for (const [path, text] of manifests) {
    const manifest = path.endsWith('Cargo.toml') ? text : '';
    const setting = (table: string, key: string) =>
      new RegExp(`^\\[${table}\\](?:\\r?\\n(?!\\[).*)*?\\r?\\n${key}\\s*=\\s*"(.+?)"`, 'm').exec(
        manifest,
      )?.[1];
    for (const [, root = ''] of manifest.matchAll(/^path\s*=\s*"(.+?\.rs)"/gm))
      named.add(posix.join(path, '..', root));
    for (const [, folder = ''] of manifest.matchAll(/^auto(tests|examples|benches)\s*=\s*false/gm))
      closed.add(posix.join(path, '..', folder));
    const name = manifest && (setting('lib', 'name') ?? setting('package', 'name'));
    if (name)
      libraries.set(
        name.replaceAll('-', '_'),
        existing(posix.join(path, '..', setting('lib', 'path') ?? 'src/lib.rs')),
      );
  }

  const isRoot = (file: string) =>
    named.has(file) ||
    (rootFile.test(file) &&
      !closed.has(posix.dirname(file)) &&
      !existing(`${posix.dirname(file)}.rs`, posix.join(file, '../mod.rs')));

  function childOf(file: string, name: string) {
    const folder =
      isRoot(file) || posix.basename(file) === 'mod.rs' ? posix.dirname(file) : file.slice(0, -'.rs'.length);
    return existing(`${folder}/${name}.rs`, `${folder}/${name}/mod.rs`);
  }

  function parentOf(file: string) {
    if (isRoot(file)) return undefined;
    const folder = posix.join(file, posix.basename(file) === 'mod.rs' ? '../..' : '..');
    const roots = [...named].filter((root) => posix.dirname(root) === folder);
    return existing(`${folder}.rs`, `${folder}/mod.rs`, `${folder}/lib.rs`, `${folder}/main.rs`, ...roots);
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
      // A build script can put a module anywhere, so one that is not found is not reported as missing.
      if (specifier.endsWith('.rs'))
        return { paths: [existing(posix.join(from, '..', specifier)) ?? []].flat() };
      if (specifier.startsWith('./')) return { paths: [childOf(from, specifier.slice(2)) ?? []].flat() };
      const [first = '', ...rest] = specifier.split('::');
      let file = step(from, first) ?? libraries.get(first);
      if (!file && /^(crate|super)$/.test(first)) return { paths: [] };
      for (const name of rest) {
        const next = file && step(file, name);
        if (!next) break;
        file = next;
      }
      // A module beside both `lib.rs` and `main.rs` may belong to either.
      const binary =
        /^(?:crate|super)(?:::super)*$/.test(specifier) &&
        file?.endsWith('lib.rs') &&
        from !== file &&
        existing(posix.join(file, '../main.rs'));
      return file && binary ? { paths: [file, binary] } : target(file);
    },
    submodule: (specifier, name) => (specifier === crates ? `${crates}${name}` : `${crates}.`),
  };
}
