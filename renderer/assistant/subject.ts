import { t } from 'i18next';
import type { Changes, Subject } from '../../core/assistant/subject';
import { parseCitation } from '../../core/schemas/citation';
import { shortId } from '../../core/schemas/git';
import type { View } from '../app/navigation';
import { visibleName } from '../ui/PathLabel';

export function changesIn(view: View | undefined): Changes | undefined {
  if (view?.kind === 'commit') return { kind: 'commit', id: view.id };
  if (view?.kind === 'compare') return { kind: 'compare', from: view.from, to: view.to };
  return view?.kind === 'working' ? { kind: 'working', staged: view.staged } : undefined;
}

/** What a question asked beside this view is about. */
export function subjectOf(view: View | undefined, repositoryId: string): Subject | undefined {
  if (view?.kind === 'commit' || view?.kind === 'compare' || view?.kind === 'working') return view;
  if (view?.kind === 'file' || view?.kind === 'conflict') return { ...view, kind: 'file' };
  const cited = view?.kind === 'citation' ? parseCitation(view.uri) : null;
  return cited?.repositoryId === repositoryId
    ? { kind: 'file', path: cited.path, rev: cited.rev }
    : undefined;
}

export function subjectLabel(subject: Subject): string {
  const file = subject.path && visibleName(subject.path.slice(subject.path.lastIndexOf('/') + 1));
  switch (subject.kind) {
    case 'commit':
      return shortId(subject.id);
    case 'compare':
      return `${shortId(subject.from ?? '')}..${shortId(subject.to)}`;
    case 'working':
      return file || t(subject.staged ? 'subject.staged' : 'subject.unstaged', { ns: 'assistant' });
    case 'file':
      return subject.rev ? `${file} @ ${shortId(subject.rev)}` : `${file}`;
  }
}
