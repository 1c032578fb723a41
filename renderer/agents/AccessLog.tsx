import { askToConfirm } from '../ui/Dialog';
import './agents.css';
import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { Access } from '../../core/schemas/mcp';
import { useRead } from '../app/queries';
import { useApi } from '../app/window-state';
import { Button } from '../ui/Button';
import { Empty, Loaded } from '../ui/States';
import { Time } from '../ui/Time';
import { VirtualList } from '../ui/VirtualList';
import { AccessDetails, placeLabel } from './AccessDetails';

function AccessRow({
  access: { client, tool, places, morePlaces, refusal, plan, time },
}: {
  access: Access;
}) {
  const { t } = useTranslation('agents');
  const more = places.length + morePlaces - 1;
  return (
    <>
      <span className="client ellipsis dim">{client}</span>
      <span className="tool ellipsis mono">{tool}</span>
      {places[0] && <span className="ellipsis">{placeLabel(places[0])}</span>}
      {more > 0 && <span className="dim small">+{more}</span>}
      {refusal && (
        <span className="tag bad">{t(refusal === 'cancelled' ? 'log.cancelled' : 'log.refused')}</span>
      )}
      {plan && <span className="tag warn">{t('log.proposed')}</span>}
      <Time className="push dim small" date={time} short />
    </>
  );
}

function Calls({ calls }: { calls: readonly Access[] }) {
  const { t } = useTranslation('agents');
  const [chosen, setChosen] = useState<string>();
  const active = Math.max(
    0,
    calls.findIndex(({ id }) => id === chosen),
  );
  const call = calls[active];
  if (!call) return <Empty title={t('log.empty')}>{t('log.emptyExplanation')}</Empty>;
  return (
    <>
      <VirtualList
        className="access-log"
        label={t('log.title')}
        count={calls.length}
        active={active}
        activeKey={call.id}
        onPick={(index) => setChosen(calls[index]?.id)}
      >
        {(index) => calls[index] && <AccessRow access={calls[index]} />}
      </VirtualList>
      <AccessDetails key={call.id} access={call} />
    </>
  );
}

/** What other programs read and proposed through the tools. */
export function AccessLog() {
  const { t } = useTranslation('agents');
  const api = useApi();
  const log = useRead('access.list', undefined);

  function askToClear() {
    askToConfirm({
      title: t('log.clearTitle'),
      explanation: t('log.clearExplanation'),
      submitLabel: t('log.clear'),
      onSubmit: () => api('access.clear', undefined),
    });
  }

  return (
    <>
      <header className="pane-head">
        <h2>{t('log.title')}</h2>
        <Button variant="quiet" className="push" disabled={!log.data?.length} onClick={askToClear}>
          {t('log.clear')}
        </Button>
      </header>
      <Loaded query={log}>{(calls) => <Calls calls={calls} />}</Loaded>
    </>
  );
}
