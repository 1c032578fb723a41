import { spawnSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { posix, resolve } from 'node:path';
import type { GraphSymbol } from '../../../../core/graph/graph';
import { graphOf } from '../../../../testing/graph';
import type { TestRepository } from '../../../../testing/sandbox';
import { trackedFiles } from '../project';
import { keyOf, type Report } from './report';

/** An error hides those in its arguments, so few functions are renamed at once, and each with two sets of others. */
const batches = 12;
const shuffles = ['first', 'second'];
const folder = '.dart_tool';

const notFound =
  /^(.+?):(\d+):\d+: Error: (?:(?:Method|Member) not found: '|Couldn't find constructor '|The method '|Superclass has no (?:method|constructor) named ')(?:\w+\.)*(\w+)'/gm;

/** Writes a program that imports every library, and returns a function that compiles it and gives its errors. */
function compilerOf(project: TestRepository, program: string, texts: Record<string, string>) {
  const own = trackedFiles(project, '*pubspec.yaml').map((path) => ({
    name: /^name:\s*(\w+)/m.exec(project.read(path))?.[1],
    rootUri: `../${posix.dirname(path)}/lib/`,
  }));
  const imported = Object.values(texts).flatMap((text) => text.match(/(?<=^import 'package:)[^']+/gm) ?? []);
  const outside = [...new Set(imported)].filter(
    (path) => !own.some(({ name }) => path.startsWith(`${name}/`)),
  );
  const others = [...new Set(['outside', ...outside.map((path) => path.split('/')[0])])].map((name) => ({
    name,
    rootUri: `${name}/`,
  }));
  const libraries = Object.keys(texts).filter((path) => !/^part of\b/m.test(texts[path] ?? ''));
  project.write({
    [`${folder}/package_config.json`]: JSON.stringify({ configVersion: 2, packages: [...own, ...others] }),
    [`${folder}/all.dart`]: `${libraries.map((path, index) => `import '../${path}' as p${index};`).join('\n')}\nvoid main() {}`,
  });
  const compile = () => {
    const args = ['--suppress-analytics', 'compile', 'kernel', `${folder}/all.dart`];
    const { stdout, stderr } = spawnSync(resolve(program), args, {
      cwd: project.root,
      encoding: 'utf8',
      maxBuffer: 1 << 30,
    });
    return Array.from((stdout + stderr).matchAll(notFound), ([, path = '', line, name = '']) => ({
      path,
      line: Number(line),
      name,
    }));
  };
  // Other packages are not fetched. Their functions, such as `test`, are declared so that their arguments are checked.
  const names = new Set(compile().map(({ name }) => name));
  project.write({
    [`${folder}/outside/all.dart`]: [...names].map((name) => `dynamic ${name};`).join('\n'),
    ...Object.fromEntries(outside.map((path) => [`${folder}/${path}`, "export 'package:outside/all.dart';"])),
  });
  return compile;
}

/** Returns a text with a letter added to the name of each of these functions. */
function withRenamed(text: string, functions: readonly GraphSymbol[]): string {
  const lines = text.split('\n');
  for (const { line, column } of functions.toSorted((one, other) => other.column - one.column))
    lines[line - 1] = lines[line - 1]?.replace(new RegExp(`(?<=^.{${column - 1}}\\w+)\\b`), 'Z') ?? '';
  return lines.join('\n');
}

/**
 * Finds each function's callers with the `dart` program's compiler: the declaration is renamed, and the calls that
 * then fail are its callers. That says nothing of overrides, so a name that any `@override` has is left out.
 */
export async function askDart(project: TestRepository, program: string): Promise<Report> {
  const files = trackedFiles(project, '*.dart');
  const texts = Object.fromEntries(files.map((path) => [path, project.read(path)]));
  const compile = compilerOf(project, program, texts);
  const unresolved = compile();
  const known = new Set(unresolved.map(keyOf));
  const declared = (await graphOf(texts))
    .symbols()
    .filter(({ kind, name }) => (kind === 'function' || kind === 'method') && /^\w+$/.test(name))
    .filter(({ path, line, column, name }) =>
      texts[path]?.split('\n')[line - 1]?.startsWith(name, column - 1),
    );
  const groups = [...Map.groupBy(declared, ({ name }) => name).values()].filter(
    (group) => group.length <= batches && !group.some(({ signature }) => signature.includes('@override')),
  );
  const placeOf = ({ name, path, line }: GraphSymbol) => ({ name, path, line });
  const calls: Report['calls'] = unresolved.map((call) => ({ ...call, targets: null }));
  for (const shuffle of shuffles) {
    const numbered = groups.flatMap((group) => {
      const first = hash('sha256', shuffle + group[0]?.name, 'buffer').readUInt16BE();
      return group.map((symbol, index) => ({ symbol, batch: (first + index) % batches }));
    });
    for (const batch of Map.groupBy(numbered, (one) => one.batch).values()) {
      const renamed = batch.map(({ symbol }) => symbol);
      const inFile = Map.groupBy(renamed, ({ path }) => path);
      project.write(
        Object.fromEntries(
          files.map((path) => [path, withRenamed(texts[path] ?? '', inFile.get(path) ?? [])]),
        ),
      );
      for (const call of compile().filter((one) => !known.has(keyOf(one))))
        calls.push({ ...call, targets: renamed.filter(({ name }) => name === call.name).map(placeOf) });
    }
  }
  project.write(texts);
  return { files, functions: groups.flat().map(placeOf), calls };
}
