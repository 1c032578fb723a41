import { setTimeout as pause } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { sandbox } from '../../testing/isolate';
import type { TestRepository } from '../../testing/sandbox';
import { pathsOf, tool } from '../../testing/tools';
import * as client from '../graph/client';
import { parseCitation } from '../schemas/citation';
import type { Overview } from '../schemas/overview';
import { purposeOf } from './command-purpose';

const overviewOf = (project: TestRepository, args = {}): Promise<Overview> =>
  tool(project, 'get_project_overview', args);
const namesOf = (items: readonly { name: string }[] = []) => items.map(({ name }) => name);
const commandsOf = ({ commands }: Overview) =>
  commands.map(({ purpose, command, source }) => `${purpose}: ${command} (${source})`);

function citedLines(project: TestRepository, citation = ''): string {
  const { path = '', startLine = 0, endLine } = parseCitation(citation) ?? {};
  return project
    .read(path)
    .split('\n')
    .slice(startLine - 1, endLine)
    .join('\n');
}

const library = {
  'README.md':
    '# Kettle [![ci](b.svg)](issues)\n\n[Docs](a) | [Chat](b)\n\nKettle is a **small** library\nfor boiling water.\n\n## Install\n\n```sh\nnpm install kettle\n```\n\n```js\nnew Kettle().boil();\n```\n',
  'CONTRIBUTING.md':
    '# Contributing\n\n- `src/heat`: Turns power into heat. More follows.\n\nRun `npm run test:unit` for one part, or:\n\n```sh\n$ npm test # everything\n```\n',
  'package.json': JSON.stringify(
    { name: 'kettle', exports: './dist/index.js', scripts: { build: 'tsc', test: 'vitest' } },
    null,
    2,
  ),
  'src/index.ts': "export { Kettle } from './kettle';\nexport * from './units';\n",
  'src/kettle.ts':
    "import { heat } from './heat/element';\n/** Boils water. It then stops. */\nexport class Kettle {\n  boil() {\n    return heat();\n  }\n}\n",
  'src/units.ts': 'export const celsius = (degrees: number) => degrees;\n',
  'src/heat/element.ts': 'export function heat() {\n  return 100;\n}\n',
  'test/kettle.test.ts': "import { Kettle } from '../src';\nit('boils', () => new Kettle().boil());\n",
};

test("a library is described in its own words, starts at its exports, and every claim's lines say so", async () => {
  const project = sandbox.repository();
  project.commit('Add', library);
  for (const [author, heat] of [
    ['Ada', 99],
    ['Ada', 98],
    ['bump[bot]', 97],
  ] as const) {
    project.write({ 'src/heat/element.ts': `export function heat() {\n  return ${heat};\n}\n` });
    project.git('commit', '-am', 'Tune', `--author=${author} <a@example.test>`);
  }
  const overview = await overviewOf(project);
  const { about, commands, publicInterface, modules = [], readingOrder } = overview;

  expect([overview.kind, about?.words]).toEqual(['library', 'Kettle is a small library for boiling water.']);
  expect(citedLines(project, about?.citation)).toBe('Kettle is a **small** library\nfor boiling water.');
  expect(commandsOf(overview)).toEqual([
    'setup: npm install (convention)',
    'build: npm run build (task)',
    'test: npm test (docs)',
  ]);
  expect(commands.slice(1).map(({ citation }) => citedLines(project, citation).trim())).toEqual([
    '"build": "tsc",',
    '$ npm test # everything',
  ]);
  expect(publicInterface?.entries).toMatchObject([{ name: 'kettle', kind: 'import', path: 'src/index.ts' }]);
  expect(namesOf(publicInterface?.exports)).toEqual(['Kettle', 'celsius']);
  expect(pathsOf(readingOrder)).toEqual([
    'README.md',
    'src/index.ts',
    'src/kettle.ts',
    'src/units.ts',
    'src/heat/element.ts',
    'test/kettle.test.ts',
  ]);
  expect(modules.find(({ path }) => path === 'src/kettle.ts')).toMatchObject({
    summary: { words: 'Boils water.', of: 'Kettle', line: 2 },
    uses: ['src/heat'],
  });
  expect(modules.find(({ path }) => path === 'src/heat')).toMatchObject({
    summary: { words: 'Turns power into heat.', path: 'CONTRIBUTING.md', line: 3 },
    commits: 3,
    authors: [
      { name: 'Ada', commits: 2, lastCommit: project.git('rev-parse', 'HEAD~').trim() },
      { commits: 1 },
    ],
  });
});

test('a stored overview needs no graph, and gives way to an edit, a new declaration, a rule and a commit', async () => {
  const project = sandbox.repository();
  project.commit('Add', {
    ...library,
    'src/cool.ts': "import { chill } from './heat/element';\nexport const cool = () => chill();\n",
  });
  // A file that was written within the clock's last tick is never trusted to be unchanged.
  const settled = () => pause(30).then(() => overviewOf(project));
  const first = await settled();
  const queries = vi.spyOn(client, 'runQuery');
  await expect
    .poll(async () => [queries.mockClear(), await settled(), queries.mock.calls.length].slice(1), {
      timeout: 10_000,
    })
    .toEqual([first, 0]);
  queries.mockRestore();

  project.write({ 'src/heat/element.ts': `${library['src/heat/element.ts']}export function chill() {}\n` });
  expect(namesOf(first.centralSymbols)).not.toContain('chill');
  expect((await settled()).centralSymbols).toContainEqual(
    expect.objectContaining({ name: 'chill', dependentFiles: 1 }),
  );

  project.git('update-index', '--assume-unchanged', 'README.md');
  await settled();
  project.write({ 'README.md': 'Kettle is a library for tea.\n' });
  expect((await settled()).about?.words).toBe('Kettle is a library for tea.');

  project.write({ 'gitmanager.yaml': 'deny: [src/heat/**, CONTRIBUTING.md]\n' });
  expect(JSON.stringify(await settled())).not.toMatch(/element\.ts|Turns power|CONTRIBUTING/);
  const then = await overviewOf(project, { rev: 'HEAD' });
  expect(parseCitation(then.about?.citation ?? '')).toMatchObject({
    rev: project.git('rev-parse', 'HEAD').trim(),
    startLine: 5,
  });
});

test.each<{ files: Record<string, string>; expected: unknown[] }>([
  {
    files: {
      'pyproject.toml': '[project]\nname = "tea-pot"\ndescription = "Brews tea for Python."\n',
      'src/tea_pot/__init__.py': 'from ._brew import brew, steep\n__all__ = [\n  "brew",\n]\n',
      'src/tea_pot/_brew.py': 'def brew():\n    steep()\ndef steep():\n    pass\n',
    },
    expected: ['library', 'Brews tea for Python.', ['brew'], 'src/tea_pot/__init__.py'],
  },
  {
    files: {
      'Cargo.toml': '[package]\nname = "pot"\ndescription = """\nBrews tea\nin Rust.\n"""\n',
      'src/lib.rs':
        'mod inner;\npub mod cups;\nuse inner::hidden;\npub use inner::Pot;\npub(crate) fn near() { hidden() }\n',
      'src/inner.rs': 'pub struct Pot;\npub fn hidden() {}\n',
      'src/cups.rs': 'pub fn pour() {}\nfn spill() {}\n',
    },
    expected: ['library', 'Brews tea in Rust.', ['Pot', 'pour'], 'src/lib.rs'],
  },
  {
    files: {
      'go.mod': 'module example.test/pot\n',
      'README.rst': 'Pot\n===\n\n.. image:: b.svg\n\n泡茶的命令行工具。它可以：\n',
      'cmd/pot/main.go':
        'package main\nimport "example.test/pot/internal/brew"\nfunc main() { brew.Run() }\n',
      'internal/brew/brew.go': 'package brew\nfunc Run() {}\n',
    },
    expected: ['application', '泡茶的命令行工具。', [], 'cmd/pot/main.go'],
  },
  {
    files: {
      'README.md': '# Shop\n\n## How to use it\n\nClick the button at the top of this page.\n',
      'pyproject.toml': '[project]\nname = "shop"\n',
      'shop/__init__.py': '\n',
      'shop/main.py': `from fastapi import FastAPI\napp = FastAPI()\n${['a', 'b', 'c'].map((name) => `@app.get("/${name}")\ndef ${name}(): pass\n`).join('')}`,
    },
    expected: ['application', undefined, [], 'shop/main.py'],
  },
  {
    files: {
      'README.md':
        '<h3>Gold sponsors</h3><p>Buy our fine teapots today.</p>\n\n<table><tr><td>The best cups in town.</td></tr></table>\n\n<p>It&#x27;s for brewing tea &amp; coffee&#27;.</p>\n',
      'package.json': JSON.stringify({
        name: 'brew',
        exports: { types: './index.d.ts', require: './dist/brew.cjs', default: './index.js' },
      }),
      'index.d.ts': 'export function brew(): void;\nexport class Pot {}\n',
      'index.js': 'export function brew() {}\n',
      'dist/brew.cjs': 'exports.brew = function brew() {};\n',
    },
    expected: ['library', "It's for brewing tea & coffee.", ['brew', 'Pot'], 'index.js'],
  },
  {
    files: {
      'pyproject.toml': '[project]\nname = "cup"\n',
      'cup/__init__.py': '__version__ = "1"\n',
      'cup/pour.py': 'def pour():\n    pass\n',
    },
    expected: ['library', undefined, ['pour'], 'cup/pour.py'],
  },
])('the interface and the start of a project with $expected.3', async ({ files, expected }) => {
  const project = sandbox.repository();
  project.write(files);
  const { kind, about, publicInterface, readingOrder } = await overviewOf(project);
  const start = readingOrder.find(({ path }) => !path.startsWith('README'));
  expect([kind, about?.words, namesOf(publicInterface?.exports), start?.path]).toEqual(expected);
});

test("a module's line skips a licence, a drawing and a title", async () => {
  const project = sandbox.repository();
  const header = '# Copyright 2020 Somebody\n\n#  /) _ _ / /\n# ( (- (/ )\n\n';
  project.write({
    'pot.py': `${header}"""\nThe tea pot\n~~~~~~~~~~~\n\nBrews tea in\na pot. Slowly.\n"""\n`,
  });
  const [{ summary } = {}] = (await overviewOf(project)).modules ?? [];
  expect([summary?.words, citedLines(project, summary?.citation)]).toEqual([
    'Brews tea in a pot.',
    'Brews tea in\na pot. Slowly.',
  ]);
});

test('the radar counts the changes of the period that it states, leaves out build scripts, and puts a changing function before a much used one', async () => {
  const project = sandbox.repository();
  const code = (rate: number) =>
    `export const id = (x) => x;\nexport function bill(x) {\n  const net = id(x);\n  return net * ${rate};\n}\nexport const a = () => id(1);\nexport const b = () => id(2);\n`;
  const commits = ['2020-01-01', '2020-06-01', '2020-06-20', '2020-06-25'].map(
    (day, rate) =>
      `commit refs/heads/main\ncommitter A <a@example.test> ${Date.parse(day) / 1000} +0000\ndata 0\n${['bill.js', 'buildSrc/bill.js'].map((path) => `M 644 inline ${path}\ndata <<END\n${code(rate)}END\n`).join('')}`,
  );
  project.gitBytes(['fast-import'], commits.join('\n'));
  project.git('reset', '--hard');
  expect(await tool(project, 'get_hotspots')).toMatchObject({
    period: { from: '2020-01-01', to: '2020-06-25', commits: 4 },
    hotspots: [
      { name: 'bill', changes: 4, dependents: 0, lines: 4 },
      { name: 'id', changes: 1, dependents: 3 },
    ],
  });
  expect(await tool(project, 'get_hotspots', { days: 7 })).toMatchObject({
    period: { from: '2020-06-20', commits: 2 },
    hotspots: [{ changes: 2 }, { changes: 0 }],
  });
});

test.each([
  ['pnpm i', 'setup'],
  ['pip install -e ".[dev]"', 'setup'],
  ['./mvnw clean package -DskipTests', 'build'],
  ['cargo build --release', 'build'],
  ['go test ./...', 'test'],
  ['uv run --group dev pytest', 'test'],
  ['./gradlew check', 'test'],
  ['yarn start', 'run'],
  ['npm install test-library', undefined],
  ['go install example.test/build@latest', undefined],
  ['npm run test -- <file>', undefined],
  ['make release', undefined],
  ['git checkout -b test', undefined],
])('%s is for %s', (command, purpose) => {
  expect(purposeOf(command)).toBe(purpose);
});
