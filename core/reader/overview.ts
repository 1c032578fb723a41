import { posix } from 'node:path';
import { hasCode } from '../schemas/refusal';
import { type Listed, listFiles, toDepth, withoutRefusedLinks } from './listing';
import type { Policy } from './policy/policy';
import { openText, readPage } from './read-text';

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

function depthOf(path: string): number {
  return path.split('/').length;
}

function countExtensions(paths: readonly string[]): Record<string, number> {
  const groups = Map.groupBy(paths, (path) => posix.extname(path).toLowerCase());
  groups.delete('');
  const counts = Array.from(groups, ([extension, files]) => [extension, files.length] as const);
  return Object.fromEntries(counts.sort(([, one], [, other]) => other - one).slice(0, shown.extensions));
}

/** The root's before any other, and `README.md` before its translations. */
async function readReadme(policy: Policy, paths: readonly string[], rev: string | undefined) {
  const candidates = paths
    .filter((path) => readmePath.test(path))
    .sort((one, other) => depthOf(one) - depthOf(other) || one.length - other.length);
  for (const candidate of candidates) {
    try {
      const page = readPage(policy, await openText(policy, candidate, rev), {}, excerptLimit);
      const { path, text, nextLine, citation } = page;
      if (citation) return { path, excerpt: text, nextLine, citation };
    } catch (error) {
      if (!hasCode(error, 'binary', 'too_large', 'path_refused', 'not_found')) throw error;
    }
  }
  return null;
}

export async function readOverview(policy: Policy, rev: string | undefined) {
  const files: Listed[] = await Array.fromAsync(
    withoutRefusedLinks(policy, await listFiles(policy, '', rev), rev),
  );
  const paths = files.filter(({ type }) => type !== 'submodule').map(({ path }) => path);
  return {
    name: policy.repository.name,
    fileCount: paths.length,
    directories: toDepth(files, '', 1)
      .filter(({ type }) => type === 'directory' || type === 'submodule')
      .slice(0, shown.directories)
      .map(({ path }) => path),
    extensions: countExtensions(paths),
    manifests: paths
      .filter((path) => manifestNames.has(posix.basename(path)) || manifestExtension.test(path))
      .sort((one, other) => depthOf(one) - depthOf(other))
      .slice(0, shown.manifests),
    readme: await readReadme(policy, paths, rev),
  };
}
