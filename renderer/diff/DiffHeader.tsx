import { ChevronDown, Columns2, GitMerge, Pilcrow } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import type { DiffOutline, DiffSubject } from '../../core/schemas/diff';
import { type CommitDetails, type Comparison, shortId } from '../../core/schemas/git';
import { runCommand } from '../app/commands';
import { copyText } from '../app/desktop';
import { show } from '../app/navigation';
import { useRead } from '../app/queries';
import { Button, IconButton } from '../ui/Button';
import { MenuButton } from '../ui/Menu';
import { Time } from '../ui/Time';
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

function CommitFacts({ commit }: { commit: CommitDetails }) {
  const { t } = useTranslation('diff');
  const { id, author, email, committer, date } = commit;
  return (
    <p className="line dim">
      <Button variant="quiet" className="mono" title={t('copyId')} onClick={() => copyText(id)}>
        {shortId(id)}
      </Button>
      <span className="ellipsis" title={email}>
        {committer === author ? author : t('committedBy', { author, committer })}
      </span>
      <Time date={date} />
    </p>
  );
}

function ParentChoice({
  parents,
  chosen,
  onChoose,
}: {
  parents: string[];
  chosen: number;
  onChoose(parent: number): void;
}) {
  const { t } = useTranslation('diff');
  const label = (index: number) => t('parent.against', { number: index + 1 });
  const items = () => [
    ...parents.map((id, index) => ({
      label: label(index),
      detail: shortId(id),
      checked: index === chosen,
      run: () => onChoose(index),
    })),
    'separator' as const,
    ...parents.map((id, index) => ({
      label: t('parent.goTo', { number: index + 1 }),
      detail: shortId(id),
      run: () => show({ kind: 'commit', id }),
    })),
  ];
  return (
    <MenuButton items={items}>
      <Button variant="quiet" icon={GitMerge}>
        {label(chosen)}
        <ChevronDown />
      </Button>
    </MenuButton>
  );
}

interface DiffHeaderProps {
  view: DiffPaneView;
  outline: DiffOutline & { subject: DiffSubject };
  entries: readonly DiffEntry[];
  marks: ViewedMarks | null;
  onParent(parent: number): void;
}

export function DiffHeader({ view, outline, entries, marks, onParent }: DiffHeaderProps) {
  const { t } = useTranslation('diff');
  const { subject, commit, sections, heldBack } = outline;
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
      {commit && <CommitFacts commit={commit} />}
      <div className="line controls">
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
        {subject.kind === 'commit' && commit && commit.parents.length > 1 && (
          <ParentChoice parents={commit.parents} chosen={subject.parent} onChoose={onParent} />
        )}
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
    </header>
  );
}
