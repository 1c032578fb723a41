import { useTranslation } from 'react-i18next';
import { shortId } from '../../core/schemas/git';
import type { SourceLine } from '../../core/schemas/scene';
import { useRead } from '../app/queries';
import { NavigableSource } from '../editor/NavigableSource';
import { Button } from '../ui/Button';
import { PathLabel } from '../ui/PathLabel';
import { Empty, Loaded } from '../ui/States';
import { showSource } from './pages';

export function SourcePane({ source }: { source: SourceLine | undefined }) {
  const { t } = useTranslation('graph');
  const { path = '', line = 1, rev } = source ?? {};
  const file = useRead(
    'history.file',
    { path, rev, evenIfLarge: false },
    { enabled: source !== undefined, ...(rev ? { dependsOn: [] } : {}) },
  );
  if (!source) return null;
  return (
    <section className="pane" aria-label={t('source.title')}>
      <div className="graph-strip line selectable">
        <PathLabel path={path} />
        {rev && <code className="dim">{shortId(rev)}</code>}
        <Button variant="quiet" className="push" onClick={() => showSource(source)}>
          {t('source.open')}
        </Button>
      </div>
      <Loaded query={file}>
        {(content) =>
          content.kind === 'text' ? (
            <NavigableSource
              key={`${rev}:${path}`}
              path={path}
              rev={rev}
              text={content.text}
              marked={{ startLine: line, endLine: line }}
            />
          ) : (
            <Empty title={t('source.unreadable')} />
          )
        }
      </Loaded>
    </section>
  );
}
