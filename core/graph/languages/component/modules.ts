import { posix } from 'node:path';
import type { Language, ModuleResolver, Project, ResolvedModule } from '../../language';
import { memoize } from '../../resolve/memoize';
import { routesByPath } from './routes';
import { pascalCase } from './template';

const componentPrefix = 'component:';

/** Returns the specifier of a component that a template uses without importing it. */
export const componentSpecifier = (name: string) => `${componentPrefix}${name}`;

/** The specifier of all that Nuxt imports into a file by itself. */
export const autoImports = 'nuxt:auto-imports';

/** The folders that a bundler's usual aliases stand for, from the package's root, the likeliest first. */
const aliasFolders: Readonly<Record<string, readonly string[]>> = {
  $lib: ['src/lib'],
  '@': ['src', 'app', '.'],
  '~': ['src', 'app', '.'],
  '@@': ['.'],
  '~~': ['.'],
  '#shared': ['shared'],
};

/** Returns the tags for a file under `components`: its own name, and the one that Nuxt makes with its folders. */
function tagsOf(path: string): string[] {
  const inside = /(?:^|\/)components\/(.*?)(?:\/index)?(?:\.(?:client|server|global))?\.vue$/.exec(path)?.[1];
  const names = inside?.split('/').map((part) => pascalCase(part.replace(/[._]/g, '-'))) ?? [];
  const own = names.pop();
  if (!own) return [];
  const repeated = names.findIndex((_, first) => own.startsWith(names.slice(first).join('')));
  return [...new Set([own, names.slice(0, repeated < 0 ? undefined : repeated).join('') + own])];
}

/** Extends a module resolver with what Vue's and Svelte's build tools add to it. */
function componentModules(plain: ModuleResolver, { paths }: Project): ModuleResolver {
  const packageOf = memoize((folder: string): string =>
    folder === '.' || paths.has(`${folder}/package.json`) ? folder : packageOf(posix.dirname(folder)),
  );
  const filesIn = memoize((root: string) =>
    [...paths].filter((path) => packageOf(posix.dirname(path)) === root),
  );
  const componentsIn = memoize((root: string) =>
    Map.groupBy(
      filesIn(root).flatMap((path) => tagsOf(path).map((tag) => ({ tag, path }))),
      ({ tag }) => tag,
    ),
  );
  const autoImportsIn = memoize((root: string): ResolvedModule => {
    if (!['ts', 'js', 'mjs'].some((ending) => paths.has(posix.join(root, `nuxt.config.${ending}`))))
      return { paths: [] };
    const folder = /^(?:app\/|src\/|shared\/)?(?:composables|utils|stores)\/.*\.[jt]s$/;
    return { paths: filesIn(root).filter((path) => folder.test(posix.relative(root, path))) };
  });

  function fileAt(path: string): ResolvedModule {
    const found = plain.resolveModule(`./${path}`, 'file');
    const component = [`${path}.vue`, posix.join(path, 'index.vue')].find((candidate) =>
      paths.has(candidate),
    );
    return typeof found === 'object' ? found : component ? { paths: [component] } : undefined;
  }

  function resolveModule(specifier: string, fromPath: string): ResolvedModule {
    const folder = posix.dirname(fromPath);
    if (specifier === autoImports) return autoImportsIn(packageOf(folder));
    if (specifier.startsWith(componentPrefix)) {
      const found = componentsIn(packageOf(folder)).get(
        specifier.slice(componentPrefix.length).replace(/^Lazy(?=[A-Z])/, ''),
      );
      return found?.length === 1 ? { paths: found.map(({ path }) => path) } : 'external';
    }
    const found = plain.resolveModule(specifier, fromPath);
    if (typeof found === 'object') return found;
    const [first = '', ...rest] = specifier.split('/');
    // SvelteKit generates `./$types`.
    if (rest.at(-1)?.startsWith('$types')) return 'external';
    const candidates = specifier.startsWith('.')
      ? [posix.join(folder, specifier)]
      : Object.hasOwn(aliasFolders, first)
        ? (aliasFolders[first] ?? []).map((inner) => posix.join(packageOf(folder), inner, ...rest))
        : [];
    const isMissing = candidates.length > 0 && /\.(?:vue|svelte)$/.test(specifier);
    return candidates.map(fileAt).find(Boolean) ?? (isMissing ? undefined : found);
  }

  return { ...plain, resolveModule };
}

/** Returns TypeScript's support, extended so that it knows components, their bundlers' aliases and their routes. */
export const withComponents = (typescript: Language): Language => ({
  ...typescript,
  modules: (project) => componentModules(typescript.modules(project), project),
  routesOf: (path, facts) => [...(typescript.routesOf?.(path, facts) ?? []), ...routesByPath(path, facts)],
});
