import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from '../../../testing/isolate';
import { numberedLines } from '../../../testing/lines';
import { openRepository } from '../../settings/trust';
import { readChurn } from './churn';
import { parseReport } from './formats';
import { locateFiles } from './locate';
import { fractionCovered, readCoverage } from './reports';

const cobertura = `<?xml version="1.0" ?>
<coverage><sources><source>C:\\ci\\shop\\api</source></sources><packages><package><classes>
<class filename="cart.py"><methods/><lines><line number="1" hits="1"/><line number="2" hits="0"/></lines></class>
<class filename="empty.py"><lines/></class>
</classes></package></packages></coverage>`;

test('reports are matched to files across packages and machines, unless the file is newer', async () => {
  const sources = {
    'web/src/a.ts': '',
    'web/src/b.ts': '',
    'src/a.ts': '',
    'api/cart.py': '',
    'edited.ts': '',
  };
  const project = sandbox.repository().write({
    ...sources,
    'web/coverage/lcov.info':
      'SF:src/a.ts\r\nDA:1,1\r\nDA:2,3\r\nDA:3,0\r\nend_of_record\r\nSF:/ci/web/src/b.ts\nDA:1,0\n',
    'coverage.xml': cobertura,
    'coverage/cobertura.xml': '<coverage><packages><pack',
    'lcov.info': 'SF:edited.ts\nDA:1,1\n',
  });
  utimesSync(join(project.root, 'lcov.info'), 0, 0);

  const { files, reports } = await readCoverage(
    await openRepository(project.root),
    new Set(Object.keys(sources)),
  );

  expect(reports).toEqual(['coverage.xml', 'web/coverage/lcov.info']);
  expect([...files.keys()]).toEqual(['api/cart.py', 'web/src/a.ts', 'web/src/b.ts']);
  expect(fractionCovered(files.get('web/src/a.ts'), 1, 4)).toBe(0.5);
  expect(fractionCovered(files.get('api/cart.py'), 1, 2)).toBe(0);
  expect(fractionCovered(files.get('api/cart.py'), 5, 9)).toBeNull();
});

test('a report is read in UTF-16 and under a project of coverage/, and says what it could not use', async () => {
  const sources = { 'src/a.ts': '', 'src/b.ts': '', 'apps/web/src/a.ts': '', 'pkg/a.go': '' };
  const project = sandbox.repository().write({
    ...sources,
    'coverage/web/lcov.info': Buffer.from('\uFEFFSF:src/a.ts\r\nDA:1,1\r\n', 'utf16le'),
    'lcov.info': Buffer.from('SF:src/b.ts\nDA:1,1\n', 'utf16le'),
    'coverage.out': 'mode: set\nexample.com/shop/pkg/a.go:3.14,5.2 1 1\n',
    'other.lcov': 'SF:/deps/other/src/a.ts\nDA:1,1\n',
    'broken.lcov': '?',
  });
  const { files, notes } = await readCoverage(
    await openRepository(project.root),
    new Set(Object.keys(sources)),
  );
  expect([...files.keys()].sort()).toEqual(['apps/web/src/a.ts', 'pkg/a.go', 'src/b.ts']);
  expect(notes).toMatchObject([{ values: ['broken.lcov'] }, { values: ['other.lcov'] }]);
});

test.each([
  [
    ['/ci/x/src/b.ts', '/ci/x/src/c.ts', '/opt/other/src/a.ts'],
    ['src/b.ts', 'src/c.ts'],
  ],
  [['src/b.ts', '/opt/other/src/a.ts'], ['src/b.ts']],
  [['/home/me/shop/src/b.ts', '/opt/other/src/a.ts'], ['src/b.ts']],
  [['/home/me/shop/lib/other/src/a.ts', '../other/src/a.ts', '/x/site-packages/src/a.ts'], []],
  [
    ['D:\\a\\shop\\src\\a.ts', '/app/src/a.ts', '/app/src/b.ts'],
    ['src/a.ts', 'src/a.ts', 'src/b.ts'],
  ],
])('of %j, only our own files are credited', (named, credited) => {
  const report = parseReport(Buffer.from(named.map((path) => `SF:${path}\nDA:1,1\n`).join('')));
  const project = { root: '/home/me/shop', paths: new Set(['src/a.ts', 'src/b.ts', 'src/c.ts']) };
  expect([...locateFiles(report, 'lcov.info', project).values()]).toEqual(credited);
});

test('churn follows lines through shifts, a rename and uncommitted edits', async () => {
  const project = sandbox.repository();
  const first = numberedLines(20);
  const second = first.replace('line 12\n', 'twelve\n');
  const third = `-- a\n-- b\n${second.replace('line 11\n', '')}`;
  for (const text of [first, second, third]) project.commit('Edit', { 'a b.ts': text });
  project.commit('Rename', { 'a b.ts': null, 'c.ts': third });
  project.write({ 'c.ts': `new\n${third}` });

  const { changesOf } = await readChurn(await openRepository(project.root));

  expect(changesOf({ path: 'c.ts', startLine: 13, endLine: 16 })).toBe(3);
  expect(changesOf({ path: 'c.ts', startLine: 4, endLine: 8 })).toBe(1);
  expect(changesOf({ path: 'c.ts', startLine: 1, endLine: 1 })).toBe(0);
});
