import { posix } from 'node:path';
import { toDepth } from '../reader/listing';
import type { Policy } from '../reader/policy/policy';
import { readPage } from '../reader/read-text';
import { parentFolder } from '../schemas/paths';
import { depthOf, type ProjectFile, type ProjectFiles } from './project-files';

const shown = { directories: 200, extensions: 30, manifests: 50 };
const excerptLimit = { lines: 80, characters: 4000 };

const manifestNames = new Set(
  `package.json deno.json pyproject.toml setup.py requirements.txt Pipfile Cargo.toml go.mod pom.xml
  build.gradle build.gradle.kts build.sbt Gemfile composer.json Package.swift Podfile pubspec.yaml mix.exs
  CMakeLists.txt meson.build Makefile MODULE.bazel build.zig flake.nix Dockerfile compose.yaml
  docker-compose.yml`.split(/\s+/),
);
const manifestExtension = /\.(?:csproj|fsproj|sln|gemspec|cabal)$/;
const readmePath = /^(?:\.github\/|docs\/)?readme(?:[._-][^/]*)?$/i;

function countExtensions(paths: readonly string[]): Record<string, number> {
  const groups = Map.groupBy(paths, (path) => posix.extname(path).toLowerCase());
  groups.delete('');
  const counts = Array.from(groups, ([extension, files]) => [extension, files.length] as const);
  return Object.fromEntries(counts.sort(([, one], [, other]) => other - one).slice(0, shown.extensions));
}

/** Opens the root's README first, then the main package's, and `README.md` before its translations. */
export async function openReadme(files: ProjectFiles, mainFolder = ''): Promise<ProjectFile | undefined> {
  const candidates = files.paths
    .filter(
      (path) =>
        readmePath.test(path) || (parentFolder(path) === mainFolder && readmePath.test(posix.basename(path))),
    )
    .sort((one, other) => depthOf(one) - depthOf(other) || one.length - other.length);
  for (const candidate of candidates) {
    const file = await files.open(candidate);
    if (file) return file;
  }
  return undefined;
}

function excerptOf(policy: Policy, readme: ProjectFile) {
  const { path, text, nextLine, citation } = readPage(policy, readme, {}, excerptLimit);
  return citation ? { path, excerpt: text, nextLine, citation } : null;
}

/** Counts a project's files, and lists its top folders and manifests. */
export function describeLayout(
  policy: Policy,
  { listed, paths }: ProjectFiles,
  readme: ProjectFile | undefined,
) {
  return {
    fileCount: paths.length,
    directories: toDepth(listed, '', 1)
      .filter(({ type }) => type === 'directory' || type === 'submodule')
      .slice(0, shown.directories)
      .map(({ path }) => path),
    extensions: countExtensions(paths),
    manifests: paths
      .filter((path) => manifestNames.has(posix.basename(path)) || manifestExtension.test(path))
      .sort((one, other) => depthOf(one) - depthOf(other))
      .slice(0, shown.manifests),
    readme: readme ? excerptOf(policy, readme) : null,
  };
}
