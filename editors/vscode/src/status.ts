import { commands, Disposable, l10n, StatusBarAlignment, window, workspace } from 'vscode';
import { addCommand, describeFailure, hasCode, showFailure } from './failures';
import { plain } from './plain';
import type { Project } from './project';
import { type Projects, untrusted } from './projects';
import type { Risks } from './risks';

interface Status {
  icon: string;
  text: string;
  tooltip?: string;
  failure?: unknown;
}

const listedPaths = 5;

function failed(failure: unknown): Status {
  const text = hasCode(failure, 'not_installed')
    ? l10n.t('not installed')
    : hasCode(failure, 'sharing_disabled')
      ? l10n.t('sharing is off')
      : workspace.isTrusted
        ? l10n.t('failed')
        : l10n.t('not trusted');
  return { icon: 'circle-slash', text, tooltip: describeFailure(failure), failure };
}

function statusOf(project: Project, risks: Risks): Status | undefined {
  const { failure, indexing, name } = project;
  if (failure) return failed(failure);
  if (indexing)
    return { icon: 'sync~spin', text: l10n.t('indexing {0} of {1} files', indexing.done, indexing.total) };
  const review = risks.of(project);
  if (!review) return risks.isOn ? { icon: 'sync~spin', text: l10n.t('checking') } : undefined;
  if ('failure' in review) return failed(review.failure);
  const count = review.risks.length;
  const gaps = review.notChecked.filter(({ reason }) => reason !== 'prose');
  const tooltip = [
    l10n.t('Risks in the saved, uncommitted changes of {0}', name),
    ...gaps.map(({ reason, paths, pathCount }) => {
      const some = [...paths.slice(0, listedPaths), ...(pathCount > listedPaths ? ['…'] : [])];
      return l10n.t('Not checked ({0}): {1}', reason, some.join(', '));
    }),
  ].join('\n');
  if (count > 0)
    return { icon: 'warning', text: count === 1 ? l10n.t('1 risk') : l10n.t('{0} risks', count), tooltip };
  return gaps.length > 0
    ? { icon: 'question', text: l10n.t('partly checked'), tooltip }
    : { icon: 'check', text: l10n.t('no risks found'), tooltip };
}

/** Shows the state of the active file's repository, or else the first. With no repository it shows nothing. */
export function showStatus(projects: Projects, risks: Risks): Disposable {
  const item = window.createStatusBarItem('gitmanager.status', StatusBarAlignment.Left);
  Object.assign(item, { name: 'GitManager', command: 'gitmanager.showStatus' });
  let shown: Project | undefined;
  let status: Status | undefined;
  let announced: string | undefined;

  function draw(): void {
    const active = window.activeTextEditor?.document.uri;
    shown =
      (active && projects.find(active)?.project) ?? (shown?.isClosed === false ? shown : projects.all[0]);
    status = workspace.isTrusted ? shown && statusOf(shown, risks) : failed(untrusted());
    const name = shown && projects.all.length > 1 ? ` (${plain(shown.name)})` : '';
    item.text = `$(${status?.icon}) GitManager: ${status?.text}${name}`;
    item.tooltip = status?.tooltip;
    if (status) item.show();
    else item.hide();
    // Nothing works without the program, so that is said aloud, once for all the repositories.
    const missing = projects.all
      .map(({ failure }) => failure)
      .find((failure) => hasCode(failure, 'not_installed') || hasCode(failure, 'closed'));
    const message = missing ? describeFailure(missing) : undefined;
    if (message && message !== announced) void showFailure(missing);
    announced = message;
  }

  return Disposable.from(
    item,
    projects.onListChange(draw),
    projects.onStatus(draw),
    risks.onChange(draw),
    window.onDidChangeActiveTextEditor(draw),
    addCommand('showStatus', () =>
      status?.failure
        ? showFailure(status.failure)
        : commands.executeCommand('workbench.actions.view.problems'),
    ),
  );
}
