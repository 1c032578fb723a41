import i18next from 'i18next';
import type { SideName, Stop } from '../../core/schemas/conflict';
import { shortId } from '../../core/schemas/git';

/** The name to show for a side. It is never "ours" or "theirs", whose meanings a rebase swaps. */
export function sideName(stop: Stop, side: SideName): string {
  const t = i18next.getFixedT(null, 'conflicts');
  const { branch, commit } = stop[side];
  if (!commit) return side === 'ours' ? (branch ?? 'HEAD') : t('uncommittedWork');
  if (side === 'theirs' && stop.operation === 'revert') return t('without', { id: shortId(commit.id) });
  // Rebasing a branch onto its own past gives both sides one name.
  return branch && (side === 'ours' || branch !== stop.ours.branch) ? branch : shortId(commit.id);
}

export function SideHeading({ stop, side }: { stop: Stop; side: SideName }) {
  const { commit } = stop[side];
  const name = sideName(stop, side);
  return (
    <div className={`conflict-heading ${side}`}>
      <b className="ellipsis">{name}</b>
      {commit && (
        <span className="dim small ellipsis" title={commit.subject}>
          {!name.includes(shortId(commit.id)) && <code>{shortId(commit.id)}</code>} {commit.subject}
        </span>
      )}
    </div>
  );
}
