import {
  type CancellationToken,
  CodeLens,
  type CodeLensProvider,
  type Command,
  Disposable,
  EventEmitter,
  Location,
  l10n,
  languages,
  Range,
  type TextDocument,
  type Uri,
  window,
  workspace,
} from 'vscode';
import type { Result } from '../../../sdk';
import { addCommand, describeFailure, hasCode } from './failures';
import { lineMapOf } from './locate';
import { log } from './log';
import { plain } from './plain';
import { signalOf } from './progress';
import type { Project } from './project';
import type { Projects } from './projects';
import { peekCallers, pickTest, type Selector } from './uses';

class CountLens extends CodeLens {
  constructor(
    range: Range,
    readonly kind: 'callers' | 'tests',
    readonly project: Project,
    readonly uri: Uri,
    readonly selector: Selector,
  ) {
    super(range);
  }
}

/** It waits for the counts beside it, so that it does not move aside when they come. */
class HistoryLens extends CodeLens {
  constructor(
    range: Range,
    readonly uri: Uri,
  ) {
    super(range);
  }
}

type Label = Pick<Command, 'title' | 'tooltip'>;

function callersLabel({ counts, unresolved }: Result<'get_callers'>): Label {
  const count = counts.productCallers + counts.otherCallers;
  if (unresolved.count + unresolved.unreadCount > 0) {
    return {
      title: count > 0 ? l10n.t('{0}+ callers', count) : l10n.t('callers unknown'),
      tooltip: l10n.t(
        'Uses of its name that were not resolved: {0}. Files that may use it and were not read: {1}.',
        unresolved.count,
        unresolved.unreadCount,
      ),
    };
  }
  if (count === 0) {
    const tooltip = l10n.t(
      'Tests are not counted. Calls by reflection, by a framework or from other projects are not seen.',
    );
    return { title: l10n.t('no callers found'), tooltip };
  }
  const tooltip = l10n.t('The functions that call it or refer to it, apart from tests');
  return { title: count === 1 ? l10n.t('1 caller') : l10n.t('{0} callers', count), tooltip };
}

function testsLabel({ tested, why, totals: { tests = 0 }, moreTests }: Result<'get_impact'>): Label {
  if (tested === 'unknown') return { title: l10n.t('tests unknown'), tooltip: why ?? '' };
  if (tested === 'no')
    return { title: l10n.t('no tests'), tooltip: l10n.t('No test was found that reaches it.') };
  const tooltip = l10n.t('The tests that reach it, directly or through other functions');
  if (moreTests) return { title: l10n.t('{0}+ tests', tests), tooltip };
  return { title: tests === 1 ? l10n.t('1 test') : l10n.t('{0} tests', tests), tooltip };
}

/** Lists a file's functions at once, and counts the callers and tests of only those that are in view. */
class Lenses implements CodeLensProvider {
  readonly changed = new EventEmitter<void>();
  readonly onDidChangeCodeLenses = this.changed.event;
  /** The editor asks again after every key, and answers hold until something is saved. */
  #functions = new Map<string, Promise<Result<'list_functions'>['functions']>>();
  #labels = new Map<string, Label>();

  constructor(private readonly projects: Projects) {}

  forget(): void {
    [this.#functions, this.#labels] = [new Map(), new Map()];
    this.changed.fire();
  }

  async provideCodeLenses(document: TextDocument): Promise<CodeLens[]> {
    const { uri } = document;
    const file =
      workspace.getConfiguration('gitmanager', uri).get('codeLens', true) && this.projects.find(uri);
    if (!file) return [];
    const { project, path } = file;
    // A withheld file has no lenses, and the status bar tells of a failure of the whole project.
    const listing =
      this.#functions.get(uri.fsPath) ??
      project
        .inBackground((repository, options) => repository.call('list_functions', { path }, options))
        .then(
          ({ functions }) => functions.filter(({ role }) => role !== 'test'),
          (error) => {
            log(`${path}: ${describeFailure(error)}\n`);
            return [];
          },
        );
    this.#functions.set(uri.fsPath, listing);
    const [functions, map] = [await listing, await lineMapOf(document)];
    const taken = new Set<number>();
    return functions.flatMap(({ name, line }) => {
      const shown = map.toEditor(line);
      // Nobody could tell whose lenses are whose if two functions on one line both had them.
      if (!shown || taken.has(shown)) return [];
      taken.add(shown);
      const [range, selector] = [new Range(shown - 1, 0, shown - 1, 0), { symbol: name, path, line }];
      return [
        new CountLens(range, 'callers', project, uri, selector),
        new CountLens(range, 'tests', project, uri, selector),
        new HistoryLens(range, uri),
      ];
    });
  }

  async resolveCodeLens(lens: CountLens | HistoryLens, token: CancellationToken): Promise<CodeLens> {
    if (lens instanceof HistoryLens) {
      const place = [lens.uri, lens.range.start.line + 1];
      lens.command = { title: l10n.t('history'), command: 'gitmanager.functionHistory', arguments: place };
      return lens;
    }
    const { kind, project, selector } = lens;
    const [labels, key, signal] = [
      this.#labels,
      JSON.stringify([project.root, kind, selector]),
      signalOf(token),
    ];
    const label =
      labels.get(key) ??
      (await project
        .inBackground(async (repository, options) =>
          kind === 'callers'
            ? callersLabel(await repository.call('get_callers', selector, { ...options, signal }))
            : testsLabel(
                await repository.call('get_impact', { ...selector, depth: 1 }, { ...options, signal }),
              ),
        )
        .catch((error) => ({
          // A function that is not found has just moved on disk, and the lenses are about to be made again.
          title: hasCode(error, 'not_found')
            ? '…'
            : kind === 'callers'
              ? l10n.t('callers unknown')
              : l10n.t('tests unknown'),
          tooltip: describeFailure(error),
        })));
    if (!signal.aborted) labels.set(key, label);
    lens.command = { ...label, command: 'gitmanager.showUses', arguments: [lens, label.tooltip] };
    return lens;
  }
}

/** With nothing to show, it says what is known. */
async function showUses({ kind, project, uri, range, selector }: CountLens, tooltip: string): Promise<void> {
  const isShown = await (kind === 'tests'
    ? pickTest(project, selector)
    : peekCallers(project, selector, new Location(uri, range)));
  if (!isShown) void window.showInformationMessage(plain(tooltip));
}

export function showLenses(projects: Projects): Disposable {
  const lenses = new Lenses(projects);
  return Disposable.from(
    projects.onOpen((project) => {
      // A project that replaces another starts from nothing.
      lenses.forget();
      project.onChange((areas) => (areas.has('files') || areas.has('config')) && lenses.forget());
    }),
    workspace.onDidChangeConfiguration(
      (event) => event.affectsConfiguration('gitmanager') && lenses.forget(),
    ),
    // The watch reports a save a moment later, and the lenses would be on their old lines until then.
    workspace.onDidSaveTextDocument(() => lenses.forget()),
    languages.registerCodeLensProvider({ scheme: 'file' }, lenses),
    addCommand('showUses', showUses),
  );
}
