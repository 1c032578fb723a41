import i18next from 'i18next';
import type { ChangedLines, SideName, Stop } from '../../core/schemas/conflict';
import { shortId } from '../../core/schemas/git';
import { show } from '../app/navigation';
import { useRead } from '../app/queries';

/** The name to show for a side. It is never "ours" or "theirs", whose meanings a rebase swaps. */
export function sideName(stop: Stop, side: SideName): string {
  const t = i18next.getFixedT(null, 'conflicts');
  const { branch, commit } = stop[side];
  if (!commit) return side === 'ours' ? (branch ?? 'HEAD') : t('uncommittedWork');
  if (side === 'theirs' && stop.operation === 'revert') return t('without', { id: shortId(commit.id) });
  // After the first commit of a rebase, `HEAD` is a copy of the user's own commit.
  if (side === 'ours' && stop.onto) return stop.onto;
  // Rebasing a branch onto its own past gives both sides one name.
  return branch && (side === 'ours' || branch !== stop.ours.branch) ? branch : shortId(commit.id);
}

/** The commit of a side that changed these lines, or the file if there are none. */
export function useChangingCommit(path: string, side: SideName, lines?: ChangedLines) {
  return useRead('conflicts.changedBy', { path, side, lines }).data;
}

interface SideHeadingProps {
  stop: Stop;
  side: SideName;
  path: string;
  lines?: ChangedLines | undefined;
}

export function SideHeading({ stop, side, path, lines }: SideHeadingProps) {
  const commit = useChangingCommit(path, side, lines);
  return (
    <div className={`conflict-heading ${side}`}>
      <span className="ellipsis">
        <b>{sideName(stop, side)}</b> {commit && <span className="dim small">{commit.author}</span>}
      </span>
      {commit && (
        <button
          type="button"
          className="conflict-commit dim small ellipsis"
          title={commit.subject}
          onClick={() => show({ kind: 'commit', id: commit.id, path })}
        >
          <code>{shortId(commit.id)}</code> {commit.subject}
        </button>
      )}
    </div>
  );
}
