import { useTranslation } from 'react-i18next';
import type { SymbolEvent } from '../../core/schemas/history';
import { visibleName } from '../ui/PathLabel';

const tones: Partial<Record<SymbolEvent['change'], string>> = {
  added: 'ok',
  signature: 'warn',
  renamed: 'accent',
  moved: 'accent',
  copied: 'accent',
};

/** What a commit did to a function. Its tooltip says where the function was. */
export function SymbolEventTag({ event }: { event: SymbolEvent }) {
  const { t } = useTranslation('history');
  const { change, edited, before } = event;
  const places = [...(before ? [before] : []), event].map(({ symbol, path, line }) =>
    visibleName(`${symbol} · ${path}:${line}`),
  );
  const label = t(`symbol.${change}`);
  return (
    <span className={`tag ${tones[change] ?? 'dim'}`} title={places.join('\n→ ')}>
      {edited ? t('symbol.andEdited', { change: label }) : label}
    </span>
  );
}
