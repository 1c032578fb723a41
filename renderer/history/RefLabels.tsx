import { Cloud, Tag } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import type { Ref } from '../../core/schemas/git';
import { visibleName } from '../ui/PathLabel';

const kindOrder: Ref['kind'][] = ['branch', 'tag', 'remote'];

function rank({ current, kind }: Ref): number {
  return current ? -1 : kindOrder.indexOf(kind);
}

/** Each commit's refs, the most telling first. */
export function refsByCommit(refs: readonly Ref[]): Map<string, Ref[]> {
  return Map.groupBy(
    refs.toSorted((one, other) => rank(one) - rank(other)),
    ({ commit }) => commit,
  );
}

const shownAtMost = 2;

interface RefLabelsProps {
  refs: readonly Ref[];
  isDetachedHead: boolean;
  colour: string | undefined;
}

/** A branch and its upstream share one label. Those that find no room are counted, and named on hover. */
export function RefLabels({ refs, isDetachedHead, colour }: RefLabelsProps) {
  const { t } = useTranslation('history');
  const upstreams = new Set(refs.map(({ upstream }) => upstream));
  const remotes = new Set(refs.filter(({ kind }) => kind === 'remote').map(({ name }) => name));
  const labels = refs.filter(({ kind, name }) => kind !== 'remote' || !upstreams.has(name));
  const shown = labels.slice(0, isDetachedHead ? shownAtMost - 1 : shownAtMost);
  const names = refs.map(({ name }) => visibleName(name));
  return (
    <span className="ref-labels" title={names.join('\n')} style={{ color: colour }}>
      {isDetachedHead && (
        <span className="tag current" title={t('detachedHead')}>
          HEAD
        </span>
      )}
      {shown.map(({ fullName, name, kind, current, upstream }) => (
        <span key={fullName} className={current ? 'tag current' : 'tag'}>
          {kind === 'tag' && <Tag />}
          {(kind === 'remote' || (upstream && remotes.has(upstream))) && <Cloud />}
          <span className="ellipsis">{visibleName(name)}</span>
        </span>
      ))}
      {labels.length > shown.length && <span className="small">+{labels.length - shown.length}</span>}
    </span>
  );
}
