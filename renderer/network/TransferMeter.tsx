import './network.css';
import { useTranslation } from 'react-i18next';
import type { TransferProgress } from '../../core/schemas/network';

/** A bar, and what Git is doing. Before Git has counted anything, the bar only shows that it is at work. */
export function TransferMeter({ label, progress }: { label: string; progress: TransferProgress | null }) {
  const { t } = useTranslation('network');
  return (
    <span className="line transfer-meter">
      <progress aria-label={label} max={100} value={progress?.percent} />
      <span className="ellipsis">
        {progress ? `${t(`phase.${progress.phase}`)} ${progress.percent}%` : label}
        {progress?.amount && ` · ${progress.amount}`}
      </span>
    </span>
  );
}
