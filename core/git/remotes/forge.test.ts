import { expect, test } from 'vitest';
import { findForge } from './forge';

const place = { commit: 'abc', path: 'src/a (1).ts', startLine: 3, endLine: 9 };
const file = 'src/a%20%281%29.ts';
const github = `https://github.com/o/r/blob/abc/${file}#L3-L9`;
const azure = `https://dev.azure.com/o/My%20P/_git/r?path=/${file}&version=GCabc&line=3&lineEnd=10&lineStartColumn=1&lineEndColumn=1&_a=contents`;

test.each([
  ['git@github.com:o/r.git', github],
  ['git@github.com-work:o/r', github],
  ['ssh://git@ssh.github.com:443/o/r.git/', github],
  ['https://me:hunter2@github.com/o/r.git?token=hunter2', github],
  ['https://me:hun/ter@2#@github.com/o/r', github],
  ['https://github.corp.test/o/r', `https://github.corp.test/o/r/blob/abc/${file}#L3-L9`],
  ['git@gitlab.com:g/sub/r.git', `https://gitlab.com/g/sub/r/-/blob/abc/${file}#L3-9`],
  ['http://gitlab.corp.test:8080/g/r.git', `http://gitlab.corp.test:8080/g/r/-/blob/abc/${file}#L3-9`],
  ['https://me@bitbucket.org/o/r.git', `https://bitbucket.org/o/r/src/abc/${file}#lines-3:9`],
  [
    'ssh://git@bitbucket.corp.test:7999/p/r.git',
    `https://bitbucket.corp.test/projects/p/repos/r/browse/${file}?at=abc#3-9`,
  ],
  [
    'https://bitbucket.corp.test/scm/p/r.git',
    `https://bitbucket.corp.test/projects/p/repos/r/browse/${file}?at=abc#3-9`,
  ],
  ['git@codeberg.org:o/r.git', `https://codeberg.org/o/r/src/commit/abc/${file}#L3-L9`],
  ['https://o@dev.azure.com/o/My%20P/_git/r', azure],
  ['git@ssh.dev.azure.com:v3/o/My%20P/r', azure],
  ['github-work:o/r', github],
  ['https://me:12/hunter2@dev.azure.com/o/p/_git/r', undefined],
  ['https://git.corp.test/o/r', undefined],
  ['https://notgithub.com/o/r', undefined],
  ['/srv/github/r.git', undefined],
  ['github/r.git', undefined],
  ['C:\\github\\r', undefined],
  ['', undefined],
])('%s', (remote, expected) => {
  expect(findForge(remote)?.(place)).toBe(expected);
});

test('one line of a Markdown file is linked in its source', () => {
  const url = findForge('git@github.com:o/r')?.({ ...place, path: 'README.md', endLine: 3 });
  expect(url).toBe('https://github.com/o/r/blob/abc/README.md?plain=1#L3');
});
