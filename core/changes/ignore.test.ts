import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from '../../testing/isolate';
import type { TestRepository } from '../../testing/sandbox';
import { withWriteLock } from '../git/lock';
import type { IgnoreRequest } from '../schemas/changes';
import { openRepository } from '../settings/trust';
import { ignore } from './ignore';

async function ignoreIn(project: TestRepository, request: IgnoreRequest) {
  await withWriteLock(await openRepository(project.root), (lock) => ignore(lock, request));
  return project
    .git('ls-files', '--others', '--ignored', '--exclude-standard', '-z')
    .split('\0')
    .slice(0, -1);
}

test('a rule matches its file and no other', async () => {
  const paths = ['!keep', '#notes', '*.json', 'a?', 'app/[id]/page.ts', 'back\\slash', 'space  '];
  const others = ['keep', 'deep/#notes', 'foo.json', 'ab', 'app/i/page.ts', 'backslash', 'space', 'space '];
  const project = sandbox
    .repository()
    .write(Object.fromEntries([...paths, ...others].map((name) => [name, ''])));
  expect(await ignoreIn(project, { what: { paths } })).toEqual(paths);
});

test('the rules that are there keep their bytes and their line ends', async () => {
  const project = sandbox.repository().write({ '.gitignore': 'a\r\nb', 'deep/x.log': '' });
  expect(await ignoreIn(project, { what: { extension: 'log' } })).toEqual(['deep/x.log']);
  expect(project.read('.gitignore')).toBe('a\r\nb\r\n*.log\r\n');
});

test('a private rule leaves the working tree alone', async () => {
  const project = sandbox.repository().write({ '.git/info': null, 'out/a': '', 'deep/out/a': '' });
  expect(await ignoreIn(project, { what: { paths: ['out/'] }, privately: true })).toEqual(['out/a']);
  expect(project.has('.gitignore')).toBe(false);
});

test('a name with a line break, and a .gitignore that is a link, are refused', async () => {
  const project = sandbox.repository().write({ target: '' });
  await expect(ignoreIn(project, { what: { paths: ['a\n*'] } })).rejects.toMatchObject({
    code: 'invalid_argument',
  });
  symlinkSync('target', project.path('.gitignore'));
  await expect(ignoreIn(project, { what: { paths: ['a'] } })).rejects.toMatchObject({ code: 'path_refused' });
  expect(project.read('target')).toBe('');
});
