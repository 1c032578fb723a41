import { ArrowDown, ArrowUp, Check, TriangleAlert } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { shortId } from '../../core/schemas/git';
import { baseName } from '../../core/schemas/paths';
import type { PredictedConflict, SyncStatus } from '../../core/schemas/plan';
import { proposePlan } from '../plans/propose';
import { Button } from '../ui/Button';
import { Checkbox } from '../ui/Field';
import { visibleName } from '../ui/PathLabel';
import { syncButtons } from './slots';
import { pull, push } from './sync-actions';

interface SummaryProps {
  status: SyncStatus;
  remote: string | undefined;
}

const strategies = ['rebase', 'merge'] as const;
const filesNamed = 2;

function Prediction({
  strategy,
  conflict,
}: {
  strategy: (typeof strategies)[number];
  conflict: PredictedConflict | undefined;
}) {
  const { t } = useTranslation('network');
  if (!conflict) {
    return (
      <p className="line">
        <Check className="ok" /> {t('sync.noConflicts')}
      </p>
    );
  }
  const named = conflict.paths
    .slice(0, filesNamed)
    .map((path) => visibleName(baseName(path)))
    .join(', ');
  const more = conflict.paths.length - filesNamed;
  const files = more > 0 ? t('sync.andMore', { files: named, more }) : named;
  return (
    <p className="line">
      <TriangleAlert className="warn" />{' '}
      {t(`sync.conflict.${strategy}`, { commit: shortId(conflict.commit), files })}
    </p>
  );
}

function Diverged({ status, remote, children }: SummaryProps & { children: ReactNode }) {
  const { t } = useTranslation('network');
  const [thenPush, setThenPush] = useState(false);
  const usual = status.strategy === 'merge' ? 'merge' : 'rebase';
  return (
    <>
      <h3>{t('sync.diverged')}</h3>
      <p className="dim">{t('sync.divergedHint')}</p>
      <div className="sync-choices">
        {strategies.map((strategy) => (
          <section className="card stack" key={strategy} aria-label={t(`sync.choice.${strategy}`)}>
            <b>{t(`sync.choice.${strategy}`)}</b>
            <p className="dim">{t(`sync.choiceHint.${strategy}`)}</p>
            <Prediction strategy={strategy} conflict={status.conflictsByStrategy[strategy][0]} />
            <Button
              variant={strategy === usual ? 'primary' : 'plain'}
              onClick={() => pull(remote, { strategy, push: thenPush })}
            >
              {t(`pull.by.${strategy}`)}
            </Button>
          </section>
        ))}
      </div>
      <div className="line">
        <Checkbox label={t('sync.thenPush')} checked={thenPush} onValue={setThenPush} />
        <span className="push">{children}</span>
        <Button onClick={() => push({ force: true })}>{t('push.force')}</Button>
      </div>
    </>
  );
}

/** For a branch that was rebased or amended after it was pushed, where a pull would double its commits. */
function Rewritten({ status, children }: Pick<SummaryProps, 'status'> & { children: ReactNode }) {
  const { t } = useTranslation('network');
  const { branch, upstream, incoming, commitsToTake, conflicts } = status;
  const count = commitsToTake.length;
  const authors = new Set(
    incoming.filter(({ id }) => commitsToTake.includes(id)).map(({ author }) => author),
  );
  return (
    <>
      <h3>{t('sync.rewritten', { branch })}</h3>
      <p className="dim">{t('sync.rewrittenHint', { upstream })}</p>
      {count > 0 && (
        <>
          <p>{t('sync.othersWork', { count, authors: [...authors].map(visibleName).join(', ') })}</p>
          <Prediction strategy="rebase" conflict={conflicts[0]} />
        </>
      )}
      <div className="line">
        {count > 0 && (
          <Button variant="primary" icon={ArrowDown} onClick={() => proposePlan({ kind: 'sync' })}>
            {t('sync.take', { count })}
          </Button>
        )}
        <Button variant={count > 0 ? 'plain' : 'primary'} onClick={() => push({ force: true })}>
          {t('push.force')}
        </Button>
        {children}
      </div>
    </>
  );
}

/** Says how a branch differs from its upstream, and offers the next step. */
export function SyncSummary({ status, remote }: SummaryProps) {
  const { t } = useTranslation('network');
  const { upstream, ahead, behind, forcePushed, pushTarget } = status;
  const addedButtons = <syncButtons.Outlet status={status} />;
  const only = behind > 0 ? 'behind' : 'ahead';
  return (
    <div className="sync-summary stack">
      {forcePushed && (
        <div className="card stack" role="note">
          <p className="line warn">
            <TriangleAlert /> <b>{t('sync.forcePushed', { upstream })}</b>
          </p>
          <p>{t('sync.forcePushedHint')}</p>
        </div>
      )}
      {status.rewritten ? (
        <Rewritten status={status}>{addedButtons}</Rewritten>
      ) : ahead > 0 && behind > 0 ? (
        <Diverged status={status} remote={remote}>
          {addedButtons}
        </Diverged>
      ) : (
        <>
          <h3>{t(`sync.${only}`, { count: status[only] })}</h3>
          <p className="dim">{t(`sync.${only}Hint`, { upstream })}</p>
          <div className="line">
            <Button
              variant="primary"
              icon={behind > 0 ? ArrowDown : ArrowUp}
              onClick={() => (behind > 0 ? pull(remote) : push())}
            >
              {t(behind > 0 ? 'pull.command' : 'push.command')}
            </Button>
            {addedButtons}
          </div>
        </>
      )}
      {pushTarget && pushTarget !== upstream && (
        <p className="dim">{t('sync.pushesElsewhere', { upstream, pushTarget })}</p>
      )}
    </div>
  );
}
