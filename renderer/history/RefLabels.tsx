import { Cloud, Tag } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import type { Ref } from '../../core/schemas/git';
import { firstFew } from '../../core/schemas/text';
import { visibleName } from '../ui/PathLabel';

const kindOrder: Ref['kind'][] = ['branch', 'tag', 'remote'];
const roomInNarrowPane = 26;
const roomInWidePane = 44;
/** A label's border and icon take about as much room as this many characters. */
const labelOverhead = 4;
const longestBesideAuthor = 16;
const mostListed = 30;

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

/** Counts the names that fit in so many characters. The first always shows. */
function countFitting(names: readonly string[], room: number): number {
  let used = 0;
  const tooMany = names.findIndex((name) => {
    used += name.length + labelOverhead;
    return used > room;
  });
  return tooMany < 0 ? names.length : Math.max(1, tooMany);
}

/** Where room is short the folders are cut first, since the end tells a name from its siblings. */
function RefName({ name }: { name: string }) {
  const slash = Math.max(0, name.lastIndexOf('/'));
  return (
    <span className="ref-name">
      {slash > 0 && <span className="ellipsis">{name.slice(0, slash)}</span>}
      <span className="ellipsis">{name.slice(slash)}</span>
    </span>
  );
}

/**
 * A branch and its upstream share one label. Labels that do not fit are counted, and listed on hover.
 */
export function RefLabels({ refs, isDetachedHead, colour }: RefLabelsProps) {
  const { t } = useTranslation('history');
  const upstreams = new Set(refs.map(({ upstream }) => upstream));
  const remotes = new Set(refs.filter(({ kind }) => kind === 'remote').map(({ name }) => name));
  const labels = refs.filter(({ kind, name }) => kind !== 'remote' || !upstreams.has(name));
  const names = labels.map(({ name }) => name);
  const [narrow, roomy] = [countFitting(names, roomInNarrowPane), countFitting(names, roomInWidePane)];
  const listed = firstFew(
    refs.map(({ name }) => name),
    mostListed,
  );
  return (
    <span
      className={
        names.slice(0, narrow).join('').length > longestBesideAuthor ? 'ref-labels long' : 'ref-labels'
      }
      title={listed.map(visibleName).join('\n')}
      style={{ color: colour }}
    >
      {isDetachedHead && (
        <span className="tag current" title={t('detachedHead')}>
          HEAD
        </span>
      )}
      {labels.slice(0, roomy).map(({ fullName, name, kind, current, upstream }, index) => (
        <span
          key={fullName}
          className={`tag${current ? ' current' : ''}${index < narrow ? '' : ' if-roomy'}`}
        >
          {kind === 'tag' && <Tag />}
          {kind === 'branch' && upstream && remotes.has(upstream) && <Cloud />}
          <RefName name={visibleName(name)} />
        </span>
      ))}
      {labels.length > narrow && <span className="small if-narrow">+{labels.length - narrow}</span>}
      {labels.length > roomy && <span className="small if-roomy">+{labels.length - roomy}</span>}
    </span>
  );
}
