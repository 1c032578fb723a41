import { commands, type Disposable, l10n, window, workspace } from 'vscode';
import { GitManagerError } from '../../../sdk';
import { plain } from './plain';

export function hasCode(error: unknown, code: GitManagerError['code']): boolean {
  return error instanceof GitManagerError && error.code === code;
}

export function describeFailure(error: unknown): string {
  if (hasCode(error, 'sharing_disabled')) {
    return l10n.t(
      'Sharing content is off for this repository, so GitManager gives other programs none of its code. Turn it on in GitManager’s Settings.',
    );
  }
  if (error instanceof GitManagerError && error.code === 'closed')
    return `${error.message} ${l10n.t('Run “GitManager: Restart” to start it again.')}`;
  if (error instanceof GitManagerError) return [error.message, error.hint, error.output].join(' ').trim();
  return error instanceof Error ? error.message : String(error);
}

type Action = [title: string, command: string, ...args: string[]];

function actionsFor(error: unknown): Action[] {
  if (hasCode(error, 'not_installed')) {
    return [
      [l10n.t('How to Install'), 'extension.open', 'gitmanager.gitmanager'],
      [l10n.t('Set the Path'), 'workbench.action.openSettings', 'gitmanager.path'],
      [l10n.t('Try Again'), 'gitmanager.restart'],
    ];
  }
  // A process whose files were replaced by an update fails with `internal`.
  const needsRestart = hasCode(error, 'closed') || hasCode(error, 'internal');
  return needsRestart ? [[l10n.t('Try Again'), 'gitmanager.restart']] : [];
}

export async function showFailure(error: unknown): Promise<void> {
  if (hasCode(error, 'cancelled')) return;
  const actions: Action[] = workspace.isTrusted
    ? actionsFor(error)
    : [[l10n.t('Manage Trust'), 'workbench.trust.manage']];
  const chosen = await window.showWarningMessage(
    plain(describeFailure(error)),
    ...actions.map(([title]) => title),
  );
  const [, command, ...args] = actions.find(([title]) => title === chosen) ?? [];
  if (command) await commands.executeCommand(command, ...args);
}

/** Registers a command whose failure is shown with its next step. */
export function addCommand<Args extends unknown[]>(
  name: string,
  run: (...args: Args) => unknown,
): Disposable {
  return commands.registerCommand(`gitmanager.${name}`, async (...args: Args) => {
    try {
      await run(...args);
    } catch (error) {
      void showFailure(error);
    }
  });
}
