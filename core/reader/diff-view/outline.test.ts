import { expect, test } from 'vitest';
import { sandbox } from '../../../testing/isolate';
import { openRepository } from '../../settings/trust';
import { readOutline } from './outline';

test('a very long list of files is cut, and given whole on request', async () => {
  const project = sandbox.repository();
  const blob = project.gitBytes(['hash-object', '-w', '--stdin'], '').toString().trim();
  const entries = Array.from({ length: 10_002 }, (_, index) => `100644 ${blob}\t${index}\n`);
  project.gitBytes(['update-index', '--index-info'], entries.join(''));
  const repository = await openRepository(project.root);
  const sizes = async (everyFile: boolean) => {
    const { sections, heldBack } = await readOutline(
      repository,
      { kind: 'working', staged: true },
      { everyFile },
    );
    return [sections[0]?.files.length, heldBack];
  };
  expect(await sizes(false)).toEqual([10_000, 2]);
  expect(await sizes(true)).toEqual([10_002, 0]);
});

test('new files stand among the changed ones', async () => {
  const project = sandbox.repository();
  project.commit('Start', { b2: '' });
  project.write({ a: '', b2: 'changed', b10: '' });
  const { sections } = await readOutline(await openRepository(project.root), {
    kind: 'working',
    staged: false,
  });
  expect(sections[0]?.files.map(({ path }) => path)).toEqual(['a', 'b2', 'b10']);
});
