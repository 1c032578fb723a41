import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { FileDiff, Sides } from '../../core/schemas/diff';
import { type ChangedFile, shortId } from '../../core/schemas/git';
import { openRepository } from '../app/desktop';
import { useRepository } from '../app/window-state';
import { Button } from '../ui/Button';
import { formatBytes } from '../ui/bytes';
import { visibleName } from '../ui/PathLabel';
import { ImageDiff } from './ImageDiff';
import { whitespaceIgnored } from './preferences';

interface SummaryProps<T> {
  title: string;
  sides?: Sides<T>;
  describe?(side: T): string;
  children?: ReactNode;
}

function Summary<T>({ title, sides, describe, children }: SummaryProps<T>) {
  const { t } = useTranslation('diff');
  return (
    <div className="file-summary">
      <div className="line">
        <p>{title}</p>
        {children}
      </div>
      {(['before', 'after'] as const).map(
        (name) =>
          sides?.[name] && (
            <p key={name} className={name === 'before' ? 'diff-removed' : 'diff-added'}>
              <span className="dim small">{t(name)}</span> <code>{describe?.(sides[name])}</code>
            </p>
          ),
      )}
    </div>
  );
}

function reasonForNoLines(
  { status, oldId, newId, oldMode, newMode }: ChangedFile,
  ignoresWhitespace: boolean,
) {
  if (status === 'added' || status === 'untracked' || status === 'deleted') return 'empty';
  const isSame = newId ? oldId === newId : oldMode !== newMode;
  return ignoresWhitespace && !isSame ? 'onlyWhitespace' : 'sameContent';
}

/** Describes a changed file that has no text diff, or whose diff is too large to show unasked. */
export function FileSummary({ file, diff, onShow }: { file: ChangedFile; diff: FileDiff; onShow(): void }) {
  const { t, i18n } = useTranslation('diff');
  const { root } = useRepository();
  const ignoresWhitespace = whitespaceIgnored.useValue();
  switch (diff.kind) {
    case 'text':
      return <Summary title={t(reasonForNoLines(file, ignoresWhitespace))} />;
    case 'held': {
      const amount =
        diff.reason === 'bytes' ? formatBytes(diff.amount) : diff.amount.toLocaleString(i18n.language);
      return (
        <Summary title={t(`held.${diff.reason}`, { amount })}>
          <Button onClick={onShow}>{t('held.show')}</Button>
        </Summary>
      );
    }
    case 'binary': {
      const { before, after } = diff;
      const isShowable = (before ?? after) && [before, after].every((side) => !side || side.picture);
      if (isShowable) return <ImageDiff path={file.path} before={before?.picture} after={after?.picture} />;
      return <Summary title={t('binary')} sides={diff} describe={({ size }) => formatBytes(size)} />;
    }
    case 'lfs':
      return (
        <Summary
          title={t('lfs')}
          sides={diff}
          describe={({ id, size }) => `${formatBytes(size)} · sha256:${id.slice(0, 12)}`}
        />
      );
    case 'link':
      return <Summary title={t('link')} sides={diff} describe={(target) => `→ ${visibleName(target)}`} />;
    case 'submodule': {
      const kind = file.status === 'untracked' ? 'nested' : diff.isDirty ? 'dirty' : 'title';
      return (
        <Summary title={t(`submodule.${kind}`)} sides={diff} describe={shortId}>
          {file.status !== 'deleted' && (
            <Button onClick={() => openRepository(`${root}/${file.path}`, { newWindow: true })}>
              {t('submodule.open')}
            </Button>
          )}
        </Summary>
      );
    }
  }
}
