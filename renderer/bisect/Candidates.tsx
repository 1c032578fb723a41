import { useTranslation } from 'react-i18next';
import { shortId } from '../../core/schemas/git';
import { useRead } from '../app/queries';
import { Button } from '../ui/Button';
import { Dialog, openDialog } from '../ui/Dialog';
import { visibleName } from '../ui/PathLabel';
import { Loaded } from '../ui/States';
import { reviewCommit } from './actions';

const mostListed = 100;

function CandidatesDialog({ ids, onClose }: { ids: string[]; onClose(): void }) {
  const { t } = useTranslation('bisect');
  const commits = useRead('history.describe', ids.slice(0, mostListed));
  return (
    <Dialog title={t('candidates.title')} onClose={onClose}>
      <p>{t('candidates.why', { count: ids.length })}</p>
      <Loaded query={commits}>
        {(listed) => (
          <div className="bisect-candidates">
            {listed.map(({ id, subject }) => (
              <Button
                key={id}
                variant="quiet"
                onClick={() => {
                  onClose();
                  reviewCommit(id);
                }}
              >
                <code>{shortId(id)}</code> <span className="ellipsis">{visibleName(subject)}</span>
              </Button>
            ))}
          </div>
        )}
      </Loaded>
      {ids.length > mostListed && <p className="dim">{t('candidates.more', { count: mostListed })}</p>}
    </Dialog>
  );
}

/** Lists the commits that skips have left, each of which opens its review. */
export function CandidatesButton({ ids }: { ids: string[] }) {
  const { t } = useTranslation('bisect');
  const open = () => openDialog((close) => <CandidatesDialog ids={ids} onClose={close} />);
  return <Button onClick={open}>{t('candidates.show')}</Button>;
}
