import { posix } from 'node:path';
import { parse } from 'jsonc-parser';
import type { ModuleResolver, Project, ResolvedModule } from '../../language';
import { memoize } from '../../resolve/memoize';

type Json = Record<string, unknown>;

interface Aliases {
  base?: string;
  paths?: { folder: string; patterns: Json };
}

const endings = ['', '.ts', '.tsx', '.d.ts', '.js', '.jsx', '.mts', '.cts', '.mjs', '.cjs'];
const maxExtends = 8;
const packageAndPath = /^((?:@[^/]+\/)?[^/]+)(.*)$/;
const configDir = /^\$\{configDir\}/;

const asObject = (value: unknown): Json => (typeof value === 'object' && value ? (value as Json) : {});

/** Returns every string in a value, such as the conditions of an `exports` entry. */
const stringsIn = (value: unknown): string[] =>
  typeof value === 'string' ? [value] : Object.values(asObject(value)).flatMap(stringsIn);

/** Returns the targets of the matching patterns, longest pattern first, each with its `*` filled in. */
function substitute(patterns: Json, specifier: string): string[] {
  return Object.keys(patterns)
    .sort((a, b) => b.length - a.length)
    .flatMap((pattern) => {
      const [start = '', end] = pattern.split('*');
      const matches =
        end === undefined ? specifier === start : specifier.startsWith(start) && specifier.endsWith(end);
      const middle = specifier.slice(start.length, specifier.length - (end?.length ?? 0));
      return matches ? stringsIn(patterns[pattern]).map((target) => target.replace('*', () => middle)) : [];
    });
}

export function modules(project: Project): ModuleResolver {
  const json = memoize((path: string) => asObject(parse(project.manifests.get(path) ?? '')));
  // Of two packages with the same name, the deeper one is probably a fixture or an example, so the other one
  // wins.
  const manifests = [...project.manifests.keys()]
    .filter((path) => posix.basename(path) === 'package.json')
    .sort((a, b) => b.split('/').length - a.split('/').length);
  const packages = new Map(manifests.map((path) => [json(path).name, posix.dirname(path)]));

  function fileAt(path: string): string | undefined {
    const plain = path.replace(/\/$/, '');
    const stems = [plain.replace(/\.[cm]?jsx?$/, ''), plain, posix.join(plain, 'index')];
    const candidates = stems.flatMap((stem) => endings.map((ending) => stem + ending));
    return [plain, ...candidates].find(
      (candidate) => project.paths.has(candidate) && !candidate.endsWith('.json'),
    );
  }

  /**
   * Returns the first target that exists. A package names its built files, so their usual sources in `src`
   * are tried too.
   */
  function firstFile(folder: string, targets: readonly string[]): string | undefined {
    const sources = targets.map((target) =>
      target
        .replace(/^(?:\.\/)?(?:dist|lib|build|out)\/(?:(?:esm|cjs|types)\/)?/, 'src/')
        .replace(/\.d\.[cm]?ts$/, ''),
    );
    return [...targets, ...sources].map((target) => fileAt(posix.join(folder, target))).find(Boolean);
  }

  /** Resolves a tsconfig specifier, which is a relative path or a path inside a workspace package. */
  function configAt(specifier: string, folder: string): string {
    const [, name, subpath] = packageAndPath.exec(specifier) ?? [];
    const workspace = packages.get(name);
    const path = workspace ? posix.join(workspace, subpath || 'tsconfig') : posix.join(folder, specifier);
    return path.replace(/(?:\.json)?$/, '.json');
  }

  function readAliases(path: string, depth = 0): Aliases {
    const [config, folder] = [json(path), posix.dirname(path)];
    const { baseUrl, paths } = asObject(config.compilerOptions);
    const parents = depth < maxExtends ? [...stringsIn(config.references), ...stringsIn(config.extends)] : [];
    return Object.assign(
      {},
      ...parents.map((parent) => readAliases(configAt(parent, folder), depth + 1)),
      typeof baseUrl === 'string' && { base: posix.join(folder, baseUrl) },
      paths && { paths: { folder, patterns: asObject(paths) } },
    );
  }

  function nearest(folder: string, names: readonly string[]): string | undefined {
    const found = names.map((name) => posix.join(folder, name)).find((path) => project.paths.has(path));
    return found ?? (folder === '.' ? undefined : nearest(posix.dirname(folder), names));
  }

  const aliasesIn = memoize((folder: string) => {
    const path = nearest(folder, ['tsconfig.json', 'jsconfig.json']) ?? '';
    return { ...readAliases(path), home: posix.dirname(path) };
  });

  function inPackage(folder: string, subpath: string): string | undefined {
    const { exports, source, types, module, main } = json(posix.join(folder, 'package.json'));
    const mapped = substitute(asObject(exports), `.${subpath}`);
    const plain = subpath
      ? [`.${subpath}`, `src${subpath}`]
      : [...stringsIn([source, types, module, main]), 'src/index', 'index'];
    const isMap = Object.keys(asObject(exports)).some((key) => key.startsWith('.'));
    return firstFile(folder, [...mapped, ...(isMap || subpath ? [] : stringsIn(exports)), ...plain]);
  }

  function find(specifier: string, folder: string): ResolvedModule {
    const isAsset = /\.(?:json|s?css|less|svg|png|jpe?g|html|vue|svelte|node|wasm|md)$|\?/.test(specifier);
    if (specifier.startsWith('.')) {
      const path = posix.join(folder, specifier);
      const file =
        fileAt(path) ?? (project.paths.has(`${path}/package.json`) ? inPackage(path, '') : undefined);
      return file ? { paths: [file] } : isAsset ? 'external' : undefined;
    }
    const { base, paths, home } = aliasesIn(folder);
    const mapped = substitute(paths?.patterns ?? {}, specifier);
    const fromHome = mapped.flatMap((target) =>
      configDir.test(target) ? target.replace(configDir, '.') : [],
    );
    const [, name, subpath = ''] = packageAndPath.exec(specifier) ?? [];
    const [workspace, own] = [
      packages.get(name),
      specifier.startsWith('#') && nearest(folder, ['package.json']),
    ];
    const file =
      firstFile(home, fromHome) ||
      (paths && firstFile(base ?? paths.folder, mapped)) ||
      (base && fileAt(posix.join(base, specifier))) ||
      (own && firstFile(posix.dirname(own), substitute(asObject(json(own).imports), specifier))) ||
      (workspace && inPackage(workspace, subpath));
    // No package can have such a name, so it is a bundler's alias for the repository's own code.
    const isOwn = /^[@~]\//.test(specifier) && !isAsset;
    return file ? { paths: [file] } : isOwn ? undefined : 'external';
  }

  const inFolder = memoize((folder: string) => memoize((specifier: string) => find(specifier, folder)));
  return { resolveModule: (specifier, fromPath) => inFolder(posix.dirname(fromPath))(specifier) };
}
