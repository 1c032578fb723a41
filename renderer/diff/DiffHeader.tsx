import { ChevronDown, Columns2, Pilcrow } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import type { DiffOutline, DiffSubject } from '../../core/schemas/diff';
import { type Comparison, shortId } from '../../core/schemas/git';
import { runCommand } from '../app/commands';
import { useRead } from '../app/queries';
import { Button, IconButton } from '../ui/Button';
import { Authorship, FirstTagFact, SignatureFact } from './CommitFacts';
import { CommitMessage } from './CommitMessage';
import { MergeFacts } from './MergeFacts';
import './header.css';
import { DiffCommands } from './DiffCommands';
import type { DiffEntry } from './entry';
import { LineCounts } from './FileHeader';
import { splitView, whitespaceIgnored } from './preferences';
import { areasOf } from './queries';
import type { DiffPaneView } from './slots';
import { diffTitleButtons, diffToolButtons } from './slots';
import type { ViewedMarks } from './viewed-marks';

function Totals({ comparison }: { comparison: Comparison }) {
  const { data } = useRead('diff.totals', comparison, { dependsOn: areasOf(comparison) });
  return data && <LineCounts {...data} />;
}

interface DiffHeaderProps {
  view: DiffPaneView;
  outline: DiffOutline & { subject: DiffSubject };
  entries: readonly DiffEntry[];
  marks: ViewedMarks | null;
}

export function DiffHeader({ view, outline, entries, marks }: DiffHeaderProps) {
  const { t } = useTranslation('diff');
  const { subject, commit, sections, heldBack } = outline;
  // A stash is a commit too, but its message, parents and signature mean nothing to a reader.
  const shown = subject.kind === 'commit' ? commit : null;
  const isSplit = splitView.useValue();
  const ignoresWhitespace = whitespaceIgnored.useValue();

  const toggleSplit = () => splitView.set(!isSplit);
  const toggleWhitespace = () => whitespaceIgnored.set(!ignoresWhitespace);
  // Git counts no lines in untracked files, so a total that takes them in would be wrong.
  const counted =
    subject.kind === 'stash' || entries.some(({ file }) => file.status === 'untracked')
      ? undefined
      : sections[0];

  function title(): string {
    if (subject.kind === 'working') return t(subject.staged ? 'title.staged' : 'title.unstaged');
    if (subject.kind !== 'compare') return commit?.subject || t('title.noMessage');
    const ids = { from: subject.from ? shortId(subject.from) : t('title.nothing'), to: shortId(subject.to) };
    return t(marks ? 'title.review' : 'title.compare', {
      ...ids,
      ...(view.kind === 'compare' && view.labels),
    });
  }

  return (
    <header className="diff-header">
      <DiffCommands split={toggleSplit} ignoreWhitespace={toggleWhitespace} />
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
        {marks && (
          <span className="dim small" role="status">
            {t('viewedCount', {
              viewed: entries.filter(({ file }) => marks.isViewed(file)).length,
              all: entries.length,
            })}
          </span>
        )}
        <span className="push line tools">
          <diffToolButtons.Outlet view={view} entries={entries} />
          <IconButton
            icon={Pilcrow}
            label={t('ignoreWhitespace')}
            aria-pressed={ignoresWhitespace}
            onClick={toggleWhitespace}
          />
          <IconButton icon={Columns2} label={t('split')} aria-pressed={isSplit} onClick={toggleSplit} />
        </span>
      </div>
      {subject.kind === 'commit' && shown && shown.parents.length > 1 && (
        <MergeFacts key={`merge ${shown.id}`} commit={shown} parent={subject.parent} />
      )}
    </header>
  );
}
