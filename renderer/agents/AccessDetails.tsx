import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import { shortId } from '../../core/schemas/git';
import type { Access, AccessedPath } from '../../core/schemas/mcp';
import { show } from '../app/navigation';
import { Button } from '../ui/Button';
import { Time } from '../ui/Time';
import { VirtualList } from '../ui/VirtualList';

const explainedRefusals = [
  'path_refused',
  'sharing_disabled',
  'not_found',
  'invalid_argument',
  'cancelled',
] as const;

export function placeLabel({ path, lines }: AccessedPath): string {
  return lines ? `${path}:${[...new Set(lines)].join('-')}` : path;
}

function open(place: AccessedPath | undefined): void {
  if (place?.access !== 'read') return;
  const { path, rev, lines } = place;
  show({ kind: 'file', path, ...(rev && { rev }), ...(lines && { line: lines[0] }) });
}

export function AccessDetails({
  access: { client, tool, time, places, morePlaces, refusal, plan },
}: {
  access: Access;
}) {
  const { t } = useTranslation('agents');
  const [active, setActive] = useState(0);
  const reason = explainedRefusals.find((code) => code === refusal) ?? 'other';
  return (
    <section className="entry-details" aria-label={t('log.details')}>
      <div className="stack">
        <p>
          <b className="mono">{tool}</b>{' '}
          <span className="dim">
            {client} · <Time date={time} />
          </span>
        </p>
        {refusal && <p className="bad">{t(`refusals.${reason}`, { code: refusal })}</p>}
        {plan && (
          <div>
            <Button onClick={() => show({ kind: 'activity', id: plan })}>{t('log.showPlan')}</Button>
          </div>
        )}
        {places.length === 0 && !refusal && !plan && <p className="dim">{t('log.noPlaces')}</p>}
        {morePlaces > 0 && <p className="dim">{t('log.morePlaces', { count: morePlaces })}</p>}
      </div>
      {places.length > 0 && (
        <VirtualList
          label={t('log.places')}
          count={places.length}
          active={active}
          onPick={(index, { byKeyboard }) => {
            setActive(index);
            if (!byKeyboard) open(places[index]);
          }}
          onActivate={(index) => open(places[index])}
        >
          {(index) => {
            const place = places[index];
            return (
              place && (
                <>
                  <span className="ellipsis" title={placeLabel(place)}>
                    {placeLabel(place)}
                  </span>
                  {place.rev && <span className="dim mono">{shortId(place.rev)}</span>}
                  <span className={`push small ${place.access === 'withheld' ? 'warn' : 'dim'}`}>
                    {t(`access.${place.access}`)}
                  </span>
                </>
              )
            );
          }}
        </VirtualList>
      )}
    </section>
  );
}
