import { expectAccessible } from './support/accessibility';
import { expect } from './support/fixtures';
import { ask, test } from './support/model';
import { approve } from './support/plans';

const rules = Array.from({ length: 40 }, (_, index) => `rule ${index + 1};\n`).join('');
// Line 7 is line 5's twin, onto which a finding must not slide.
const edited = rules.replace(/rule [57];/g, 'five;').replace('rule 35;', 'thirty-five;');

test('findings are pinned at their lines and nowhere else, and changes are split down to hunks', async ({
  sandbox,
  launch,
  model,
}) => {
  const repository = sandbox.repository();
  repository.commit('Add the rules', { 'rules.txt': rules });
  repository.write({ 'rules.txt': edited });
  const window = await launch(repository, { env: model.env, assistant: true });
  const { assistant, detail, page } = window;
  const finding = (text: string) => detail.getByRole('note').filter({ hasText: text });
  async function expectUnder(text: string, line: string) {
    const gap = async () => {
      const [above, card] = await Promise.all([
        detail.getByText(line, { exact: true }).first().boundingBox(),
        finding(text).boundingBox(),
      ]);
      return above && card && Math.floor((card.y - above.y - above.height) / above.height);
    };
    await expect.poll(gap).toBe(0);
  }

  const review = {
    text: 'Three faults.\n\n- Not a rule rules.txt:5\n- A guess rules.txt:20\n- Hyphenated rules.txt:35',
  };
  // Asked to read or retract line 20, it does neither.
  model.will(review, review);
  await assistant.getByRole('button', { name: 'Review my changes' }).click();
  await assistant.getByRole('button', { name: 'Step through 3 findings' }).click();
  await expect(finding('Not a rule')).toBeFocused();
  await expectUnder('Not a rule', 'five;');
  await page.keyboard.press('F8');
  await expect(finding('A guess')).toContainText('Unverified');
  await expectUnder('A guess', 'rule 20;');
  await window.idle();
  await expect(finding('Not a rule')).not.toContainText('Unverified');
  await expectAccessible(window, '.finding');
  await finding('A guess').getByRole('button', { name: 'Dismiss this finding' }).click();
  await expect(detail.getByRole('note')).toHaveCount(2);

  repository.write({ 'rules.txt': `rule 0;\n${edited.replace('five;', 'rule five;')}` });
  await expect(finding('Not a rule')).toContainText('Its lines have changed');
  await expectUnder('Hyphenated', 'thirty-five;');

  model.will(
    ({ body }) => {
      const ids = [...body.slice(body.lastIndexOf('get_diff {}')).matchAll(/@@ hunk (\w+)/g)].map(
        ([, id]) => id,
      );
      const commits = ids.map((id, index) => ({ message: `Part ${index + 1}`, hunks: [id] }));
      return { calls: [['propose_plan', { operation: { kind: 'commit', commits } }]] };
    },
    { text: 'Two commits.' },
  );
  await window.command('Split my changes into commits');
  await expect(assistant).toContainText('Two commits.');
  expect(repository.git('log', '--format=%s')).toBe('Add the rules');
  await approve(window, assistant);
  await expect.poll(() => repository.git('log', '--format=%s')).toBe('Part 2\nPart 1\nAdd the rules');
  expect(repository.git('show', 'HEAD~:rules.txt')).toMatch(/rule five;.*rule 35;/s);
});

test('with no model, a question gets matches, and a branch its review and a description to copy', async ({
  sandbox,
  launch,
}) => {
  const repository = sandbox.repository();
  const price = 'export function price(item: string) {\n  return item.length;\n}\n';
  repository.commit('Open the shop', {
    'price.ts': price,
    'cart.ts': "import { price } from './price';\nexport function total() {\n  return price('tea');\n}\n",
  });
  repository.git('switch', '-c', 'tax');
  repository.commit('Charge tax', { 'price.ts': price.replace('string', 'string, tax: number') });
  const window = await launch(repository, { assistant: true });
  const { app, assistant, detail } = window;

  await assistant.getByRole('button', { name: 'Review this branch' }).click();
  await expect(detail.getByRole('note')).toContainText('cart.ts:3');
  await window.command('Describe this branch for a pull request');
  await assistant.getByRole('button', { name: 'Copy title' }).click();
  await expect.poll(() => app.evaluate(({ clipboard }) => clipboard.readText())).toBe('Charge tax');

  await window.command('Explain a call chain…');
  await window.dialog.getByRole('combobox').fill('price');
  await window.dialog.getByRole('option', { name: 'price' }).click();
  await expect(assistant.getByRole('article').last()).toContainText(/One way that it is reached\s*total/);

  await ask(window, '价格在哪里计算？');
  const answer = assistant.getByRole('article').last();
  await expect(answer).toContainText('No model answered.');
  await expect(answer.getByRole('button', { name: 'price.ts:1-3, lines read' })).toBeVisible();
  await expect(answer.getByRole('button', { name: 'Connect a model…' })).toBeVisible();
});
