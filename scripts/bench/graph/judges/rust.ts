import { execFileSync } from 'node:child_process';
import { on } from 'node:events';
import { dirname, join, resolve, sep } from 'node:path';
import type { TestRepository } from '../../../../testing/sandbox';
import { trackedFiles } from '../project';
import { callsOfAny, type Documents, documentsOf, type Name, placeOf } from './documents';
import { startLanguageServer } from './language-server';
import { keyOf, type Report } from './report';

/** A name before `(` or `::<…>(`, outside a comment. */
const call = /(?<!\bfn +|^\s*\/\/.*)\b\w+(?=(?:::<.*>)?\()/g;

/** Nothing is downloaded or built, so no code of the project or its dependencies runs. */
const settings = {
  cargo: { buildScripts: { enable: false }, extraEnv: { CARGO_NET_OFFLINE: 'true' } },
  procMacro: { enable: false },
  checkOnSave: false,
  cachePriming: { enable: false },
};

interface Package {
  name: string;
  edition: string;
  features: Record<string, string[]>;
  dependencies: { name: string; rename: string | null }[];
  targets: { name: string; kind: string[]; src_path: string }[];
}

/** Describes the workspace's own crates, linked to each other, so that no dependency has to be installed. */
function workspaceOf({ root, env }: TestRepository) {
  const run = (program: string, ...args: string[]) =>
    execFileSync(program, args, { cwd: root, env, encoding: 'utf8' }).trim();
  const packages: Package[] = JSON.parse(
    run('cargo', 'metadata', '--no-deps', '--offline', '--format-version=1'),
  ).packages;
  const crates = packages.flatMap((owner) => owner.targets.map((target) => ({ owner, target })));
  const sysroot = run('rustc', '--print', 'sysroot');
  return {
    sysroot,
    sysroot_src: env.RUST_SRC_PATH ?? join(sysroot, 'lib/rustlib/src/rust/library'),
    crates: crates.map(({ owner, target }) => ({
      root_module: target.src_path,
      edition: owner.edition,
      is_workspace_member: true,
      cfg: ['test', ...Object.keys(owner.features).map((feature) => `feature="${feature}"`)],
      deps: crates.flatMap((other, crate) => {
        const dependency = owner.dependencies.find(({ name }) => name === other.owner.name);
        const isUsed = other.target !== target && (dependency || other.owner === owner);
        const name = (dependency?.rename ?? other.target.name).replaceAll('-', '_');
        return isUsed && other.target.kind.some((kind) => kind.endsWith('lib')) ? { crate, name } : [];
      }),
    })),
  };
}

async function report(documents: Documents, files: string[]): Promise<Report> {
  const functions: Name[] = [];
  const inTraits = new Set<string>();
  for (const path of files) {
    for (const symbol of await documents.outline(path)) {
      // A function that `cfg` leaves out of the build has no definition, not even itself.
      if (symbol.kind !== 'function' || (await documents.find('definition', symbol)).length === 0) continue;
      const lines = documents.linesOf(path);
      if (!/\bfn\s/.test(lines[symbol.line - 1] ?? '')) continue;
      if (!lines[symbol.endLine - 1]?.trimEnd().endsWith(';')) functions.push(symbol);
      if (/\btrait\s/.test(lines[(symbol.parent?.line ?? 0) - 1] ?? '')) inTraits.add(keyOf(symbol));
    }
  }
  const calls: Report['calls'] = [];
  for (const site of callsOfAny(documents, files, functions, call)) {
    const found = await documents.find('definition', site);
    // The definition is in a trait only if the type is generic or dynamic, or keeps the trait's default.
    const implementations = await Promise.all(
      found.map((target) => (inTraits.has(keyOf(target)) ? documents.find('implementation', target) : [])),
    );
    const isImplicit = /^(?:into|try_into|parse|to_string)$/.test(site.name);
    // For `into` and its like, rust-analyzer answers with the function that the standard library calls in turn.
    const targets = [...found, ...implementations.flat()]
      .filter(({ name }) => !isImplicit || name === site.name)
      .map(placeOf);
    calls.push({ ...placeOf(site), targets: found.length > 0 ? targets : null });
  }
  return { files, functions: functions.map(placeOf), calls };
}

/** Asks rust-analyzer for the definition of each call. It needs `cargo` on `PATH`, and the standard library's source. */
export async function askRustAnalyzer(project: TestRepository, program: string): Promise<Report> {
  const server = startLanguageServer(resolve(program));
  const documents = documentsOf(project, server);
  try {
    const statuses = on(server.messages, 'experimental/serverStatus');
    const workspace = workspaceOf(project);
    await documents.initialize({ ...settings, linkedProjects: [workspace] });
    for await (const [{ params }] of statuses) if (params.quiescent) break;
    const folders = workspace.crates.map(({ root_module }) => dirname(root_module) + sep);
    const isInCrate = (path: string) => folders.some((folder) => project.path(path).startsWith(folder));
    return await report(documents, trackedFiles(project, '*.rs').filter(isInCrate));
  } finally {
    server.stop();
  }
}
