import { ChevronDown } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import type { DiffOutline, DiffSubject } from '../../core/schemas/diff';
import { type Comparison, shortId } from '../../core/schemas/git';
import { runCommand } from '../app/commands';
import { useRead } from '../app/queries';
import { Button } from '../ui/Button';
import { Authorship, FirstTagFact, SignatureFact } from './CommitFacts';
import { CommitMessage } from './CommitMessage';
import { MergeFacts } from './MergeFacts';
import './header.css';
import { DiffOptions } from './DiffOptions';
import type { DiffEntry } from './entry';
import { LineCounts } from './FileHeader';
import { areasOf } from './queries';
import type { DiffPaneView } from './slots';
import { diffTitleButtons, diffToolButtons } from './slots';

function Totals({ comparison }: { comparison: Comparison }) {
  const { data } = useRead('diff.totals', comparison, { dependsOn: areasOf(comparison) });
  return data && <LineCounts {...data} />;
}

interface DiffHeaderProps {
  view: DiffPaneView;
  outline: DiffOutline & { subject: DiffSubject };
  entries: readonly DiffEntry[];
}

export function DiffHeader({ view, outline, entries }: DiffHeaderProps) {
  const { t } = useTranslation('diff');
  const { subject, commit, sections, heldBack } = outline;
  // A stash is a commit too, but its message, parents and signature mean nothing to a reader.
  const shown = subject.kind === 'commit' ? commit : null;
  // Git counts no lines in untracked files, so a total that takes them in would be wrong.
  const counted =
    subject.kind === 'stash' || entries.some(({ file }) => file.status === 'untracked')
      ? undefined
      : sections[0];

  function title(): string {
    if (subject.kind === 'working') return t(subject.staged ? 'title.staged' : 'title.unstaged');
    if (subject.kind !== 'compare') return commit?.subject || t('title.noMessage');
    const ids = { from: subject.from ? shortId(subject.from) : t('title.nothing'), to: shortId(subject.to) };
    return t('title.compare', {
      ...ids,
      ...(view.kind === 'compare' && view.labels),
    });
  }

  return (
    <header className="diff-header">
      <div className="title">
        <h2 className="selectable">{title()}</h2>
        <diffTitleButtons.Outlet view={view} entries={entries} />
      </div>
      {shown && <CommitMessage key={shown.id} commit={shown} />}
      <div className="line header-facts dim">
        {commit && <Authorship commit={commit} />}
        <Button
          variant="quiet"
          title={t('goToFile')}
          disabled={entries.length === 0}
          onClick={() => runCommand('diff.goToFile')}
        >
          {outline.isHistoryCut ? t('filesUnknown') : t('files', { count: entries.length + heldBack })}
          <ChevronDown />
        </Button>
        {counted && <Totals comparison={counted.comparison} />}
        {shown && <FirstTagFact key={`tag ${shown.id}`} id={shown.id} />}
        {shown && <SignatureFact key={`signature ${shown.id}`} id={shown.id} />}
        <span className="push line tools">
          <diffToolButtons.Outlet view={view} entries={entries} />
          <DiffOptions />
        </span>
      </div>
      {subject.kind === 'commit' && shown && shown.parents.length > 1 && (
        <MergeFacts key={`merge ${shown.id}`} commit={shown} parent={subject.parent} />
      )}
    </header>
  );
}
