import { Cloud, Tag } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import type { Ref } from '../../core/schemas/git';
import { visibleName } from '../ui/PathLabel';

const kindOrder: Ref['kind'][] = ['branch', 'tag', 'remote'];

function rank({ current, kind }: Ref): number {
  return current ? -1 : kindOrder.indexOf(kind);
}

/** Each commit's refs: the current branch, then other branches, tags and remote branches. */
export function refsByCommit(refs: readonly Ref[]): Map<string, Ref[]> {
  return Map.groupBy(
    refs.toSorted((one, other) => rank(one) - rank(other)),
    ({ commit }) => commit,
  );
}

interface RefLabelsProps {
  refs: readonly Ref[];
  isDetachedHead: boolean;
  colour: string | undefined;
}

/** A branch and its upstream share one label. Labels that do not fit are counted, and listed on hover. */
export function RefLabels({ refs, isDetachedHead, colour }: RefLabelsProps) {
  const { t } = useTranslation('history');
  const upstreams = new Set(refs.map(({ upstream }) => upstream));
  const remotes = new Set(refs.filter(({ kind }) => kind === 'remote').map(({ name }) => name));
  const labels = refs.filter(({ kind, name }) => kind !== 'remote' || !upstreams.has(name));
  const count = labels.length + Number(isDetachedHead);
  const names = refs.map(({ name }) => visibleName(name));
  return (
    <span className="ref-labels" title={names.join('\n')} style={{ color: colour }}>
      {isDetachedHead && (
        <span className="tag current" title={t('detachedHead')}>
          HEAD
        </span>
      )}
      {labels.slice(0, isDetachedHead ? 1 : 2).map(({ fullName, name, kind, current, upstream }) => {
        const remote = kind === 'remote' ? name.slice(0, name.indexOf('/') + 1) : '';
        return (
          <span key={fullName} className={current ? 'tag current' : 'tag'}>
            {kind === 'tag' && <Tag />}
            {(remote || (upstream && remotes.has(upstream))) && <Cloud />}
            <span className="ellipsis">
              <span className="if-roomy">{visibleName(remote)}</span>
              {visibleName(name.slice(remote.length))}
            </span>
          </span>
        );
      })}
      {count > 1 && <span className="small if-narrow">+{count - 1}</span>}
      {count > 2 && <span className="small if-roomy">+{count - 2}</span>}
    </span>
  );
}
