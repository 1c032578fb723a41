import { expect, test } from 'vitest';
import { sandbox } from '../../../testing/isolate';
import { locateRepository } from '../locate';
import { findHeadCached, parseRange } from './rev-parse';

test('a range has two ends, and the dots of a path or a search make none', () => {
  expect(parseRange('main..v1.2')).toEqual({ from: 'main', dots: '..', to: 'v1.2' });
  expect(parseRange('...')).toEqual({ from: 'HEAD', dots: '...', to: 'HEAD' });
  expect(parseRange('main@{10:30}..:/fix')).toEqual({ from: 'main@{10:30}', dots: '..', to: ':/fix' });
  for (const rev of ['v1.2', ':/wait...', 'HEAD:../a', 'HEAD^{/a..b}'])
    expect(parseRange(rev)).toBeUndefined();
});

test('the cached HEAD follows commits, switches, packed refs and symbolic branches', async () => {
  const project = sandbox.repository();
  const repository = await locateRepository(project.root);
  expect(await findHeadCached(repository)).toBeNull();
  for (const command of [
    'commit --allow-empty -m One',
    'switch -c topic/a',
    'commit --allow-empty -m Two',
    'branch other',
    'pack-refs --all',
    'update-ref refs/heads/topic/a HEAD~1',
    'symbolic-ref refs/heads/topic/a refs/heads/other',
    'update-ref refs/heads/other HEAD~1',
    'switch --detach',
    'commit --allow-empty -m Three',
  ]) {
    project.git(...command.split(' '));
    expect(await findHeadCached(repository), command).toBe(project.git('rev-parse', 'HEAD'));
  }
});
