import './files.css';
import { Ellipsis } from 'lucide-react';
import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { FileContent } from '../../core/schemas/history';
import { fileMenuItems } from '../app/desktop';
import { encodingMenu } from '../app/encoding-menu';
import { show, type ViewOf } from '../app/navigation';
import { useRead } from '../app/queries';
import { ImagePreview } from '../editor/Picture';
import { Button, IconButton } from '../ui/Button';
import { formatBytes } from '../ui/bytes';
import { MenuButton } from '../ui/Menu';
import { PathLabel } from '../ui/PathLabel';
import { Empty, Loaded } from '../ui/States';
import { showFileHistory } from './actions';
import { CommitLine } from './CommitLine';
import { FileText } from './FileText';

interface ContentProps {
  view: ViewOf<'file'>;
  content: FileContent;
  onShowAnyway(): void;
}

function Content({ view, content, onShowAnyway }: ContentProps) {
  const { t } = useTranslation('history');
  switch (content.kind) {
    case 'text':
      return content.text ? <FileText view={view} text={content.text} /> : <Empty title={t('file.empty')} />;
    case 'image':
      return <ImagePreview path={view.path} bytes={content.bytes} />;
    case 'binary':
      return <Empty title={t('file.binary', { size: formatBytes(content.size) })} />;
    case 'too_large':
      return (
        <Empty title={t('file.tooLarge', { size: formatBytes(content.size) })}>
          {content.canShow ? (
            <Button onClick={onShowAnyway}>{t('file.showAnyway')}</Button>
          ) : (
            t('file.tooLargeHint')
          )}
        </Empty>
      );
    default:
      return <Empty title={t(`file.${content.kind}`)}>{t(`file.${content.kind}Hint`)}</Empty>;
  }
}

function OpenFile({ view }: { view: ViewOf<'file'> }) {
  const { t } = useTranslation('history');
  const { path, rev, blame = false } = view;
  const [evenIfLarge, setEvenIfLarge] = useState(false);
  const file = useRead('history.file', { path, rev, evenIfLarge }, rev ? { dependsOn: [] } : {});
  const text = file.data?.kind === 'text' ? file.data : undefined;
  const encoding = text?.encoding.toUpperCase();
  const moreItems = () => [
    !!rev && { label: t('menu.browse'), run: () => show({ kind: 'tree', rev }) },
    'separator' as const,
    ...fileMenuItems(path),
  ];

  return (
    <div className="pane file-view">
      <header>
        <div className="pane-head">
          <h2 className="ellipsis">
            <PathLabel path={path} />
          </h2>
          <Button
            variant="quiet"
            className="push"
            aria-pressed={blame}
            disabled={!text?.text}
            onClick={() => show({ ...view, blame: !blame }, { replace: true })}
          >
            {t('file.blame')}
          </Button>
          <Button variant="quiet" onClick={() => showFileHistory(path, rev)}>
            {t('file.history')}
          </Button>
          <MenuButton items={moreItems}>
            <IconButton icon={Ellipsis} label={t('file.more')} />
          </MenuButton>
        </div>
        <div className="history-strip line dim small">
          {rev ? <CommitLine id={rev} /> : t('file.working')}
          {text && (text.unsure || !text.encoding.startsWith('utf')) ? (
            <MenuButton items={() => encodingMenu(path, text.encoding)}>
              <Button variant="quiet" className="push encoding" title={t('file.readAs')}>
                {text.unsure ? t('file.unsure', { encoding }) : encoding}
              </Button>
            </MenuButton>
          ) : (
            <span className="push encoding">{encoding}</span>
          )}
        </div>
      </header>
      <Loaded query={file}>
        {(content) => <Content view={view} content={content} onShowAnyway={() => setEvenIfLarge(true)} />}
      </Loaded>
    </div>
  );
}

export function FileView({ view }: { view: ViewOf<'file'> }) {
  return <OpenFile key={`${view.rev}:${view.path}`} view={view} />;
}
