import { join, posix } from 'node:path';
import type { CheckCommand } from '../../schemas/verification';
import { readPackage } from './project-folder';

/** How to run selected test files with one test runner. */
interface Runner {
  /** Matches the runner's command. */
  command: RegExp;
  files: RegExp;
  /** Returns the command to add the arguments to, if it differs from the command for the whole suite. */
  narrowed?: (command: string) => string;
  toArguments: (paths: string[]) => string[];
}

const asPaths = (paths: string[]) => paths.map((path) => `./${path}`);
const asNames = (paths: string[]) =>
  paths.map((path) => posix.parse(path).name).filter((name) => /^\w+$/.test(name));

const javaScript: Runner = {
  command: /^(?:npx )?(?:vitest|jest|mocha|ava|tap|(?:node|tsx)\b.* --test)(?:\s|$)/,
  files: /\.[cm]?[jt]sx?$/,
  toArguments: asPaths,
};

const runners: Runner[] = [
  javaScript,
  { command: /\bpytest\b/, files: /(?:^|\/)test_[^/]*\.py$|_test\.py$/, toArguments: asPaths },
  {
    command: /-m unittest discover\b/,
    files: /(?:^|\/)test[^/]*\.py$/,
    toArguments: (paths) => asNames(paths).flatMap((name) => ['-k', `*${name}.*`]),
  },
  {
    command: /^go test\b.* \.\/\.\.\.$/,
    files: /_test\.go$/,
    narrowed: (command) => command.replace(/ \.\/\.\.\.$/, ''),
    toArguments: (paths) => asPaths([...new Set(paths.map(posix.dirname))]),
  },
  {
    command: /^cargo test\b(?!.* -- )/,
    files: /(?:^|\/)tests\/\w+\.rs$/,
    toArguments: (paths) => asNames(paths).flatMap((name) => ['--test', name]),
  },
  {
    command: /^dotnet test\b/,
    files: /(?:^|\/)\w+\.(?:cs|fs|vb)$/,
    toArguments: (paths) => ['--filter', asNames(paths).join('|')],
  },
  {
    command: /^(?:mvn|\.[/\\]mvnw(?:\.cmd)?) .*\btest\b/,
    files: /(?:^|\/)\w+\.(?:java|kt)$/,
    toArguments: (paths) => [`-Dtest=${asNames(paths).join(',')}`, '-Dsurefire.failIfNoSpecifiedTests=false'],
  },
];

const isCompound = (command: string) => /[;&|<>#\n]/.test(command);

function findRunner(root: string, { command, folder }: CheckCommand): Runner | undefined {
  const [, manager, script = 'test'] = /^(npm|pnpm|yarn|bun) (?:run ([\w:-]+)|test)$/.exec(command) ?? [];
  if (!manager) return isCompound(command) ? undefined : runners.find((each) => each.command.test(command));
  const body = readPackage(join(root, folder))?.scripts[script] ?? '';
  if (isCompound(body) || !javaScript.command.test(body)) return undefined;
  return { ...javaScript, narrowed: () => (manager === 'npm' ? `${command} --` : command) };
}

/** A check with extra arguments for its command. The arguments are never parsed by a shell. */
export interface PlannedCheck extends CheckCommand {
  args: string[];
}

/** Returns a check that runs only the related tests, if the suite's runner is recognized. */
function relatedCheck(root: string, suite: CheckCommand, tests: readonly string[]): PlannedCheck[] {
  const runner = findRunner(root, suite);
  const prefix = suite.folder && `${suite.folder}/`;
  const paths = tests
    .flatMap((path) => (path.startsWith(prefix) ? [path.slice(prefix.length)] : []))
    .filter((path) => runner?.files.test(path));
  if (!runner || paths.length === 0) return [];
  const command = runner.narrowed?.(suite.command) ?? suite.command;
  return [{ ...suite, kind: 'related', command, args: runner.toArguments(paths) }];
}

/**
 * cmd.exe expands these characters even in quotes. A test that is left out still runs with the whole suite.
 */
const unsafeOnWindows = /["%!^\r\n]/;
const maxRelatedTests = 50;

/** Returns the checks in running order, with the related tests before the whole suite. */
export function planChecks(
  root: string,
  checks: readonly CheckCommand[],
  relatedTests: readonly string[],
  platform = process.platform,
): PlannedCheck[] {
  const tests = [...new Set(relatedTests)]
    .filter((path) => platform !== 'win32' || !unsafeOnWindows.test(path))
    .slice(0, maxRelatedTests);
  const isNamed = checks.some(({ kind }) => kind === 'related');
  return checks.flatMap((check) => {
    if (check.kind === 'related') return tests.length > 0 ? [{ ...check, args: asPaths(tests) }] : [];
    const related = check.kind === 'test' && !isNamed ? relatedCheck(root, check, tests) : [];
    return [...related, { ...check, args: [] }];
  });
}
