import { diverged } from '../testing/diverged';
import { changesIn } from './support/changes';
import { expect } from './support/fixtures';
import { test } from './support/model';

test('the assistant is told both commits of a conflict, and cites each side', async ({
  sandbox,
  launch,
  model,
}) => {
  const price = (value: number) => ({ 'price.txt': `price ${value}\n` });
  const repository = diverged(sandbox, { base: price(1), main: price(2), feature: price(3) });
  repository.gitStops('rebase', 'main');
  model.will(
    ({ messages }) => ({
      calls: messages
        .at(-1)
        .content.match(/(?<=@ )[0-9a-f]{12}/g)
        .map((rev) => ['read_file', { path: 'price.txt', rev }]),
    }),
    ({ results }) => {
      const [ours, theirs] = results.map((result) => result.replace(/^([^;]*).*\n1\|(.*)/, '$2 $1'));
      return { text: `One wants ${ours}, the other ${theirs}.` };
    },
  );
  const window = await launch(repository, { env: model.env, workspace: 'Changes' });

  await changesIn(window).conflicts.click();
  await window.detail.getByRole('button', { name: 'Explain both sides' }).click();
  await expect(window.assistant).toContainText(
    /One wants price 2.*the other price 3.*Lines read for 2 of 2/s,
  );
});
