import { commands, type Location, l10n, type QuickPickItem, window } from 'vscode';
import type { Result } from '../../../sdk';
import { locatorFor } from './locate';
import { plain } from './plain';
import { withProgress } from './progress';
import type { Project } from './project';

/** A function, as the graph's tools take it. */
export interface Selector {
  symbol: string;
  path: string;
  line: number;
}

type Test = Result<'get_impact'>['tests'][number];

/** Peeks at a function's callers, and returns whether it has any. */
export async function peekCallers(project: Project, selector: Selector, at: Location): Promise<boolean> {
  const repository = await project.opening;
  const places = new Map<string, { path: string; line: number }>();
  await withProgress(l10n.t('Finding the uses of {0}', selector.symbol), async (options) => {
    for await (const { calls, references } of repository.pages('get_callers', selector, options)) {
      for (const use of [...calls, ...references])
        if (use.role !== 'test' && use.kind !== 'import') places.set(`${use.path}:${use.line}`, use);
    }
  });
  const locate = locatorFor(project);
  const found = await Promise.all([...places.values()].map((place) => locate(place, selector.symbol)));
  const locations = found.filter((location) => location !== undefined);
  if (locations.length === 0) return false;
  await commands.executeCommand('editor.action.peekLocations', at.uri, at.range.start, locations, 'peek');
  return true;
}

function itemOf(test: Test): QuickPickItem & { test: Test } {
  const { name, path, line, distance, confidence } = test;
  const facts = [
    distance === 1 ? l10n.t('uses it directly') : l10n.t('{0} steps away', distance),
    confidence === 'possible' && l10n.t('possible'),
    `${path}:${line}`,
  ];
  return { test, label: plain(name ?? path), description: plain(facts.filter(Boolean).join(' · ')) };
}

/**
 * Offers a function's tests by name, the nearest first, and returns whether it has any. A peek would sort them by
 * path, and so bury the function's own test among the hundreds that only pass through it.
 */
export async function pickTest(project: Project, selector: Selector): Promise<boolean> {
  const [repository, { symbol }] = [await project.opening, selector];
  const all: Test[] = [];
  await withProgress(l10n.t('Finding the uses of {0}', symbol), async (options) => {
    for await (const { tests } of repository.pages('get_impact', { ...selector, depth: 1 }, options)) {
      if (tests.length === 0) break;
      all.push(...tests);
    }
  });
  if (all.length === 0) return false;
  const chosen = await window.showQuickPick(all.map(itemOf), {
    placeHolder: l10n.t('The tests that reach {0}, nearest first', symbol),
    matchOnDescription: true,
  });
  const place = chosen && (await locatorFor(project)(chosen.test, symbol));
  if (place) await window.showTextDocument(place.uri, { selection: place.range });
  return true;
}
