import { t } from 'i18next';
import type { Changes } from '../../core/assistant/subject';
import type { ViewOf } from '../app/navigation';
import { sidebarOpen } from '../app/sidebar';
import { currentApi } from '../app/window-state';
import { obtainConsent } from './consent';
import { windowHost } from './host';
import { subjectLabel } from './subject';
import { submit } from './turns';

/** Opens the sidebar and explains a commit, a range or the working changes; from Git alone if there is no model. */
export function explain(changes: Changes | ViewOf<Changes['kind']>): void {
  const subject = { ...changes, path: undefined };
  const kind = changes.kind !== 'working' ? changes.kind : changes.staged ? 'staged' : 'unstaged';
  const text = t(`explain.${kind}`, { ns: 'assistant', name: subjectLabel(subject) });
  sidebarOpen.set(true);
  submit({ text, subject, explains: changes });
}

/** Opens the sidebar and asks a question as if it had been typed. */
export function ask(question: string): void {
  sidebarOpen.set(true);
  submit({ text: question });
}

/** A message for what is staged, in the repository's own style. Rejects with a `Refusal`. */
export async function draftCommitMessage(signal: AbortSignal): Promise<string> {
  const api = currentApi();
  await obtainConsent(api, signal);
  const { draftMessage } = await import('../../core/assistant/commit-message');
  return draftMessage(windowHost(api), signal);
}
