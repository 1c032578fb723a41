import { posix } from 'node:path';
import { detectCommands, packageManagerOf } from '../edits/verify/detect-checks';
import { type Package, type ProjectCommand, type Purpose, purposes } from '../schemas/overview';
import { parentFolder } from '../schemas/paths';
import { purposeOf } from './command-purpose';
import type { Guides } from './guides';
import { jsonReader } from './packages';
import { openAll, type ProjectFile, type ProjectFiles } from './project-files';
import { blocksOf } from './prose';

type Source = ProjectCommand['source'];

const mostForPurpose = 2;
const developerHeading =
  /build|compil|develop|contribut|test|from source|hacking|local|run|set ?up|构建|编译|开发|测试|运行/i;
const websiteHeading = /^(?!.*\bcode\b).*\b(?:docs|documentation|website)\b/i;
const taskName =
  /^(?:build|compile|all|test|tests|unit-test|test[:-]unit|check|lint|type-?check|dev|start|run|serve|setup|bootstrap)$/;

function found(file: ProjectFile, row: number, text: string, source: Source): ProjectCommand[] {
  const command = text
    .trim()
    .replace(/^[$%>] +/, '')
    .replace(/\s+#.*/, '');
  const purpose = command.endsWith('\\') ? undefined : purposeOf(command);
  return purpose ? [{ purpose, command, source, ...file.cite(row) }] : [];
}

/** Finds the commands in a document's code. Most of a README is for users, so only its parts for developers count. */
function inDocument(file: ProjectFile, isReadme: boolean): ProjectCommand[] {
  const blocks = blocksOf(file).filter(
    ({ headings }) =>
      (!isReadme || headings.some((title) => developerHeading.test(title))) &&
      !headings.slice(1).some((title) => websiteHeading.test(title)),
  );
  return blocks.flatMap(({ isCode, first, rows }) =>
    rows.flatMap((row, at) => {
      const spans = isCode ? [row] : Array.from(row.matchAll(/`([^`]+[ /][^`]+)`/g), ([, code = '']) => code);
      return spans.flatMap((code) => found(file, first + at, code, 'docs'));
    }),
  );
}

function inWorkflow(file: ProjectFile): ProjectCommand[] {
  return file.rows.flatMap((row, at) => {
    const text = row.replace(/^\s*(?:- )?(?:(?:run|script):\s+)?(["']?)(.*)\1\s*$/, '$2');
    // A long command is tuned for one job, what a job starts is rarely the product, and `make` may do anything.
    return found(file, at, text, 'ci').filter(
      ({ command, purpose }) => command.length <= 50 && purpose !== 'run' && command !== 'make',
    );
  });
}

/** Finds the usual tasks of the root's `package.json`, `composer.json`, Makefile, justfile and scripts. */
async function inTaskFiles(files: ProjectFiles): Promise<ProjectCommand[]> {
  const commands: ProjectCommand[] = [];
  for (const file of await openAll(files, ['package.json', 'composer.json'])) {
    const at = jsonReader(file);
    const runner =
      file.path === 'package.json'
        ? packageManagerOf(String(at('packageManager').value), files.has)
        : 'composer';
    for (const [name, script] of at('scripts').entries) {
      if (taskName.test(name) && !String(script).includes('no test specified'))
        commands.push(...found(file, at('scripts', name).row, `${runner} run ${name}`, 'task'));
    }
  }
  for (const file of await openAll(files, ['Makefile', 'GNUmakefile', 'justfile', 'Justfile'])) {
    for (const [row, text] of file.rows.entries()) {
      const name = /^([\w-]+)(?: [^:=]*)?:(?!=)/.exec(text)?.[1] ?? '';
      if (taskName.test(name))
        commands.push(...found(file, row, `${/just/i.test(file.path) ? 'just' : 'make'} ${name}`, 'task'));
    }
  }
  const scripts = files.paths.filter((path) =>
    /^(?:(?:scripts?|bin)\/(?:build|test|lint|setup|bootstrap)(?:\.sh)?|build\.(?:sh|ps1))$/i.test(path),
  );
  for (const file of await openAll(files, scripts))
    commands.push(...found(file, 0, `./${file.path}`, 'task'));
  return commands;
}

/** The commands that a manifest implies, for the build tools whose checks edits do not detect. */
const conventions: Record<string, (has: ProjectFiles['has']) => Partial<Record<Purpose, string | false>>> = {
  'build.gradle': (has) => ({
    build: `${has('gradlew') ? './gradlew' : 'gradle'} build`,
    test: `${has('gradlew') ? './gradlew' : 'gradle'} test`,
  }),
  'build.gradle.kts': (has) => conventions['build.gradle']?.(has) ?? {},
  'CMakeLists.txt': () => ({
    build: 'cmake -B build && cmake --build build',
    test: 'ctest --test-dir build',
  }),
  'meson.build': () => ({
    build: 'meson setup build && meson compile -C build',
    test: 'meson test -C build',
  }),
  'Package.swift': () => ({ build: 'swift build', test: 'swift test' }),
  'pubspec.yaml': () => ({ setup: 'dart pub get', test: 'dart test' }),
  'composer.json': (has) => ({
    setup: 'composer install',
    test: ['phpunit.xml', 'phpunit.xml.dist'].some(has) && 'vendor/bin/phpunit',
  }),
  Gemfile: (has) => ({
    setup: 'bundle install',
    test: has('.rspec') ? 'bundle exec rspec' : has('Rakefile') && 'bundle exec rake test',
  }),
  'package.json': (has) => ({ setup: `${packageManagerOf('', has)} install` }),
  'uv.lock': () => ({ setup: 'uv sync' }),
  'poetry.lock': () => ({ setup: 'poetry install' }),
  'requirements.txt': () => ({ setup: 'pip install -r requirements.txt' }),
};

async function byConvention(files: ProjectFiles, folder: string): Promise<ProjectCommand[]> {
  const inFolder = (name: string) => posix.join(folder, name);
  const names = [
    ...new Set(
      files.paths
        .filter((path) => path.startsWith(folder && `${folder}/`))
        .map((path) => path.slice((folder && folder.length + 1) || 0).split('/')[0] ?? ''),
    ),
  ];
  const has = (name: string) => names.includes(name);
  const settings = await openAll(
    files,
    names
      .filter((name) => /^package\.json$|\.(?:toml|cfg|ini)$|^(?:requirements.*\.txt|setup\.py)$/.test(name))
      .map(inFolder),
  );
  const read = (name: string) => settings.find(({ path }) => path === inFolder(name))?.lines.join('') ?? '';
  const implied = [
    ...detectCommands({ names, folders: [], has, read }, false),
    ...Object.entries(conventions).flatMap(([source, commandsFor]) =>
      has(source) ? { source, commands: commandsFor(has) } : [],
    ),
  ];
  const commands: ProjectCommand[] = [];
  for (const { source, commands: byPurpose } of implied) {
    const file = await files.open(inFolder(source));
    for (const purpose of purposes) {
      const command = Object.entries(byPurpose).find(([kind]) => kind === purpose)?.[1];
      const place = /^[\w./-]+$/.test(folder) ? `cd ${folder} && ` : '';
      if (file && command && (place || !folder))
        commands.push({ purpose, command: place + command, source: 'convention', ...file.cite(0) });
    }
  }
  return commands;
}

/** Returns a command without its runner's `run` and its options, so that two spellings of it compare equal. */
const essenceOf = ({ command }: ProjectCommand) => command.replace(/^\.\/| run\b| --?\S+/g, '');

/**
 * Finds how to set up, build, test, lint and run a project. For each, the project's own documents come first, then its
 * task files, then its continuous integration, and last what its manifests imply.
 */
export async function findCommands(
  files: ProjectFiles,
  readme: ProjectFile | undefined,
  guides: Guides,
  packages: readonly Package[],
): Promise<ProjectCommand[]> {
  const workflows = files.paths
    .filter((path) =>
      /^\.github\/workflows\/[^/]*(?:ci|test|build|main|check)[^/]*\.ya?ml$|^\.gitlab-ci\.yml$/i.test(path),
    )
    .sort((one, other) => one.length - other.length)
    .slice(0, 3);
  const atRoot = await byConvention(files, '');
  const folders =
    atRoot.length > 0
      ? []
      : [...new Set(packages.map(({ manifest }) => parentFolder(manifest)))].slice(0, mostForPurpose);
  const tiers = [
    [
      ...guides.contributing.flatMap((file) => inDocument(file, false)),
      ...(readme ? inDocument(readme, true) : []),
    ],
    await inTaskFiles(files),
    (await openAll(files, workflows)).flatMap(inWorkflow),
    [...atRoot, ...(await Promise.all(folders.map((folder) => byConvention(files, folder)))).flat()],
  ];
  return purposes.flatMap((purpose) => {
    const candidates =
      tiers.map((tier) => tier.filter((one) => one.purpose === purpose)).find(({ length }) => length > 0) ??
      [];
    // A command with fewer words is the general one, where others run one test or one package.
    const wordsOf = (one: ProjectCommand) => essenceOf(one).split(/[ :]|-(?=watch)/).length;
    const distinct = candidates.filter(
      (one, at) => candidates.findIndex((other) => essenceOf(other) === essenceOf(one)) === at,
    );
    const toolOf = (one: ProjectCommand) => essenceOf(one).split(/[ /]/)[0];
    const isGeneral = (one: ProjectCommand) =>
      distinct.every((other) => toolOf(other) !== toolOf(one) || wordsOf(other) >= wordsOf(one));
    return distinct.filter((one) => one.source === 'convention' || isGeneral(one)).slice(0, mostForPurpose);
  });
}
