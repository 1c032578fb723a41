import { AxeBuilder } from '@axe-core/playwright';
import { expect, type Window } from './fixtures';

async function findViolations({ page }: Window, selectors: readonly string[]) {
  const axe = new AxeBuilder({ page }).setLegacyMode();
  for (const selector of selectors) axe.include(selector);
  return (await axe.analyze()).violations;
}

/** Axe finds nothing at all in these parts of the page. */
export async function expectAccessible(window: Window, ...selectors: string[]) {
  expect(await findViolations(window, selectors)).toEqual([]);
}

/** With no selector, in the whole page. */
export async function expectNoSeriousFault(window: Window, ...selectors: string[]) {
  const violations = await findViolations(window, selectors);
  expect(violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')).toEqual([]);
}
