import { ScriptedModel } from '../../testing/scripted-model';
import { test as base, type Window } from './fixtures';

export const test = base.extend<{ model: ScriptedModel }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  model: async ({}, use) => {
    const model = await new ScriptedModel().start();
    await use(model);
    await model.stop();
  },
});

export function questionField(window: Window) {
  return window.assistant.getByRole('textbox', { name: 'Question' });
}

export async function ask(window: Window, question: string) {
  if (await window.assistant.isHidden())
    await window.page.getByRole('banner').getByRole('button', { name: 'Assistant' }).click();
  await questionField(window).fill(question);
  await questionField(window).press('Enter');
}
