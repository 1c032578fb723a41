import { Fragment } from 'react';
import { useTranslation } from 'react-i18next';
import { shortId } from '../../core/schemas/git';
import { baseName, foldersOf } from '../../core/schemas/paths';
import type { Topic } from '../../core/schemas/scene';
import { useRepository } from '../app/window-state';
import { Button } from '../ui/Button';
import { visibleName } from '../ui/PathLabel';
import { overview, pathOf, revOf, showPage } from './pages';

function CurrentLevel({ topic }: { topic: Topic }) {
  const { t } = useTranslation('graph');
  if (topic.kind === 'cycle') return t('trail.cycle');
  if (topic.kind !== 'blast')
    return 'symbol' in topic ? topic.symbol.name : visibleName(baseName(topic.path));
  const { comparison } = topic;
  if (comparison.kind !== 'commits') return t(`trail.${comparison.kind}`);
  return t('trail.commits', {
    range: [comparison.from, comparison.to].flatMap((id) => (id ? shortId(id) : [])).join('..'),
  });
}

/** Shows what the drawing is about, with a link to each folder and file above it. */
export function Breadcrumbs({ topic }: { topic: Topic }) {
  const { t } = useTranslation('graph');
  const { name } = useRepository();
  const path = pathOf(topic);
  const rev = revOf(topic);
  const above = [
    ...foldersOf(path).map((folder) => ({ kind: 'folder' as const, path: folder })),
    ...('symbol' in topic ? [{ kind: 'file' as const, path }] : []),
  ];
  return (
    <div className="graph-strip breadcrumbs line">
      <Button variant="quiet" onClick={() => showPage({ ...overview, rev })}>
        <span className="ellipsis">{name}</span>
      </Button>
      {above.map((level) => (
        <Fragment key={level.path}>
          <span className="dim">/</span>
          <Button variant="quiet" onClick={() => showPage({ ...level, rev })}>
            <span className="ellipsis">{visibleName(baseName(level.path))}</span>
          </Button>
        </Fragment>
      ))}
      <span className="dim">/</span>
      <b className="ellipsis selectable">
        <CurrentLevel topic={topic} />
      </b>
      {'symbol' in topic && (
        <span className="push line modes">
          {topic.rev && <span className="tag accent">{t('trail.at', { id: shortId(topic.rev) })}</span>}
          {(['symbol', 'flow'] as const).map((kind) => (
            <Button
              key={kind}
              variant="quiet"
              aria-pressed={topic.kind === kind}
              onClick={() => showPage({ ...topic, kind })}
            >
              {t(`show.${kind}`)}
            </Button>
          ))}
        </span>
      )}
    </div>
  );
}
