import { expect, test } from 'vitest';
import { sandbox } from '../../../testing/isolate';
import { verifiedBy } from '../../../testing/verification';
import { openRepository } from '../../settings/trust';
import { configuresChecks, isRunByChecks } from './check-files';
import { detectChecks } from './detect-checks';
import { planChecks } from './related-tests';
import { shellCall } from './run-check';
import { readVerificationSetup, trustVerification } from './setup';

const scripts = (table: object, rest = {}) => ({
  'package.json': JSON.stringify({ scripts: table, ...rest }),
});
const setupOf = async ({ root }: { root: string }) => readVerificationSetup(await openRepository(root));

test.each<[Record<string, string>, string[]]>([
  [
    scripts({ build: 'b', test: 't', 'type-check': 'c', lint: 'l' }),
    ['npm run lint', 'npm run type-check', 'npm test', 'npm run build'],
  ],
  [scripts({ test: 'echo "Error: no test specified" && exit 1' }), []],
  [scripts({}, { workspaces: ['a'] }), ['npm run test --workspaces --if-present']],
  [{ ...scripts({ test: 't' }), 'pnpm-lock.yaml': '' }, ['pnpm run test']],
  [scripts({ test: 't' }, { packageManager: 'yarn@4.0.0' }), ['yarn run test']],
  [{ 'package.json': '{ broken' }, []],
  [
    { 'pyproject.toml': '[tool.ruff]\n[tool.mypy]\n[tool.pytest.ini_options]' },
    ['ruff check .', 'python3 -m mypy .', 'python3 -m pytest'],
  ],
  [{ 'setup.py': '', 'tests/test_a.py': '' }, ['python3 -m unittest discover -s tests']],
  [{ 'Cargo.toml': '' }, ['cargo test --workspace --no-fail-fast', 'cargo build --workspace']],
  [{ 'go.mod': '' }, ['go vet ./...', 'go test ./...', 'go build ./...']],
  [{ 'Shop.sln': '', 'Shop.csproj': '' }, ['dotnet test Shop.sln', 'dotnet build Shop.sln']],
  [{ 'a;b.sln': '' }, ['dotnet test', 'dotnet build']],
  [{ 'pom.xml': '', mvnw: '' }, ['./mvnw -B --fail-at-end test', './mvnw -B -DskipTests package']],
  [{ 'api/pytest.ini': '', 'examples/go.mod': '' }, ['python3 -m pytest']],
])('proposes commands from %j', (files, commands) => {
  const { root } = sandbox.folder('project').write(files);
  expect(detectChecks(root, [], 'linux').map(({ command }) => command)).toEqual(commands);
});

test('gitmanager.yaml replaces, adds to and switches off what is proposed', async () => {
  const project = sandbox.repository().write({
    ...scripts({ lint: 'l', test: 't', build: 'b' }),
    'gitmanager.yaml':
      'verification:\n  test: make check\n  build: false\n  hooks: [a, b]\n  link: [data/, tracked, absent]\n',
    '.gitignore': 'data\nabsent\nnode_modules\nenv',
    'data/a': '',
    'tracked/a': '',
    'env/pyvenv.cfg': '',
  });
  const setup = await setupOf(project);
  expect(setup.checks.map(({ command, source }) => `${command}, ${source}`)).toEqual([
    'npm run lint, package.json',
    'make check, gitmanager.yaml',
    'a, gitmanager.yaml',
    'b, gitmanager.yaml',
  ]);
  expect(setup).toMatchObject({ links: ['data', 'env'], virtualEnv: 'env' });
  project.write(verifiedBy({ env: { VIRTUAL_ENV: 'absent' } }));
  await expect(setupOf(project)).rejects.toThrow('virtual environment absent');
});

test('trust lapses when a command, or a script that it reaches, changes, and restricts nothing else', async () => {
  const table = { pretest: 'p', test: 'npm run unit', unit: 'vitest', start: 's' };
  const project = sandbox.repository().write(scripts(table));
  const repository = await openRepository(project.root);
  const shown = await setupOf(project);
  expect([shown.trusted, repository.untrusted]).toEqual([false, []]);
  expect(shown.scripts.map(({ name }) => name)).toEqual(['pretest', 'test', 'unit']);
  await trustVerification(repository, shown.fingerprint);

  const isTrusted = async (files: Record<string, string>) => (await setupOf(project.write(files))).trusted;
  expect(await isTrusted(scripts({ ...table, start: 'other' }))).toBe(true);
  expect(await isTrusted(scripts({ ...table, unit: 'other' }))).toBe(false);
  await expect(trustVerification(repository, shown.fingerprint)).rejects.toMatchObject({ code: 'stale' });
  expect(await isTrusted({ ...scripts(table), ...verifiedBy({ env: { NODE_OPTIONS: '-r ./x' } }) })).toBe(
    false,
  );
});

test.each([
  ['npm test', 'npm test -- ./a.test.ts'],
  ['npm run compound', undefined],
  ['make test', undefined],
  ['python3 -m pytest', 'python3 -m pytest ./tests/test_a.py'],
  ['go test ./...', 'go test ./shop'],
  ['cargo test --workspace', 'cargo test --workspace --test price'],
  ['dotnet test', 'dotnet test --filter CartTests'],
  ['mvn -B test', 'mvn -B test -Dtest=CartTest -Dsurefire.failIfNoSpecifiedTests=false'],
])('the related tests of %s run first as %s', (command, related) => {
  const { root } = sandbox
    .folder('project')
    .write(scripts({ test: 'vitest run', compound: 'jest && other' }));
  const tests = [
    'a.test.ts',
    'tests/test_a.py',
    'shop/a_test.go',
    'tests/price.rs',
    'CartTests.cs',
    'src/CartTest.java',
  ];
  const planned = planChecks(root, [{ kind: 'test', command, source: '', folder: '' }], tests);
  expect(planned.map((check) => [check.command, ...check.args].join(' '))).toEqual(
    [related, command].filter(Boolean),
  );
});

test('on Windows, a name is quoted, or left to the whole suite if cmd.exe would expand it', () => {
  const check = { kind: 'related', command: 'jest', source: '', folder: '' } as const;
  const planned = planChecks('', [check], ['a & b.js', '%PATH%.js'], 'win32');
  expect(planned.map((each) => shellCall(each, 'win32').args)).toEqual([
    ['/d', '/s', '/c', '"jest "./a & b.js""'],
  ]);
});

test("tells the checks' configuration from other files", () => {
  const own = [
    'web/package.json',
    'tsconfig.base.json',
    'vitest.config.ts',
    '.eslintrc.cjs',
    'tests/conftest.py',
    '.cargo/config.toml',
  ];
  expect([...own, 'src/config.ts', 'src/package.ts'].filter(configuresChecks)).toEqual(own);
});

test('tells the scripts that checks start from the files that they read', () => {
  const scripts = [{ name: 'test', command: 'CI=1 ./contract.sh src/a.js && node tools/check.js --fast' }];
  const paths = ['contract.sh', 'tools/check.js', 'src/a.js', 'my-contract.sh'];
  expect(paths.filter((path) => isRunByChecks({ checks: [], scripts }, path))).toEqual(paths.slice(0, 2));
});
