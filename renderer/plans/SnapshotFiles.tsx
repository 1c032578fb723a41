import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { SnapshotFile } from '../../core/schemas/journal';
import { notify, notifyFailure } from '../app/notices';
import { useRead } from '../app/queries';
import { useApi } from '../app/window-state';
import { Button } from '../ui/Button';
import { formatBytes } from '../ui/bytes';
import { askToConfirm } from '../ui/Dialog';
import { PathLabel, visibleName } from '../ui/PathLabel';
import { Loaded } from '../ui/States';
import { VirtualList } from '../ui/VirtualList';

const longestUnfiltered = 8;

function FileList({ entry, all }: { entry: string; all: readonly SnapshotFile[] }) {
  const { t } = useTranslation('plans');
  const api = useApi();
  const [filter, setFilter] = useState('');
  const [picked, setPicked] = useState(0);
  const files = all.filter(({ path }) => path.toLowerCase().includes(filter.toLowerCase()));
  const active = Math.min(picked, files.length - 1);
  const file = files[active];

  function askToRestore() {
    if (!file?.kept) return;
    const path = visibleName(file.path);
    askToConfirm({
      title: t('files.restoreTitle', { path }),
      explanation: t('files.restoreExplanation'),
      submitLabel: t('files.restore'),
      onSubmit: async () => {
        await api('journal.restoreFile', { entry, path: file.path });
        notify(t('files.restored', { path }));
      },
    });
  }

  async function saveCopy() {
    const path = file && (await api('journal.saveFile', { entry, path: file.path }));
    if (path) notify(t('files.saved', { path }));
  }

  return (
    <>
      <div className="pane-head">
        <h3 className="dim small ellipsis">{t('files.title')}</h3>
        <Button variant="quiet" className="push" disabled={!file?.kept} onClick={askToRestore}>
          {t('files.askToRestore')}
        </Button>
        <Button variant="quiet" disabled={!file?.kept} onClick={() => saveCopy().catch(notifyFailure)}>
          {t('files.save')}
        </Button>
      </div>
      {all.length > longestUnfiltered && (
        <input
          className="input"
          aria-label={t('files.filter')}
          placeholder={t('files.filter')}
          value={filter}
          onChange={(event) => setFilter(event.target.value)}
        />
      )}
      <VirtualList
        label={t('files.title')}
        count={files.length}
        active={active}
        onPick={setPicked}
        onActivate={askToRestore}
      >
        {(index) => {
          const row = files[index];
          return (
            row && (
              <>
                <PathLabel path={row.path} />
                {!row.kept && <span className="tag bad">{t('files.notKept')}</span>}
                <span className="push dim small">{formatBytes(row.bytes)}</span>
              </>
            )
          );
        }}
      </VirtualList>
    </>
  );
}

/** The files in an entry's snapshot, each of which can be taken out by itself. */
export function SnapshotFiles({ entry }: { entry: string }) {
  return (
    <Loaded query={useRead('journal.files', { entry })}>
      {(all) => <FileList entry={entry} all={all} />}
    </Loaded>
  );
}
