import { lstatSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from '../../testing/isolate';
import { pretendPlatform } from '../../testing/platform';
import { readBytesOnDisk } from '../git/library/working-tree';
import { openRepository } from '../settings/trust';
import { blobIdOf } from './disk';

test("on Windows a link into a folder equals Git's blob of it, which has slashes", async () => {
  const project = sandbox.repository();
  const [repository, link] = [await openRepository(project.root), project.path('link')];
  symlinkSync('文件\\a.txt', link);
  const stored = project.gitBytes(['hash-object', '--stdin'], '文件/a.txt').toString().trim();
  pretendPlatform('win32');
  expect(await blobIdOf(repository, link, lstatSync(link))).toBe(stored);
  expect(String(await readBytesOnDisk(repository, 'link'))).toBe('文件/a.txt');
});
