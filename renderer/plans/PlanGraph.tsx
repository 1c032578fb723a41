import { useMemo } from 'react';
import { useTranslation } from 'react-i18next';
import { shortId } from '../../core/schemas/git';
import type { Preview } from '../../core/schemas/plan';
import { visibleName } from '../ui/PathLabel';
import { type Dot, layOutGraph } from './graph-layout';

const [columnWidth, laneHeight, marginX, marginY] = [26, 26, 14, 20];
const [letterWidth, longestLabel] = [6.2, 20];
const explainedFates = ['rewritten', 'new', 'dropped', 'conflict', 'unforeseen'] as const;

function labelOf({ commit: { refs } }: Dot): string {
  const letters = [...visibleName(refs[0] ?? '')];
  const name = letters.length > longestLabel ? ['…', ...letters.slice(1 - longestLabel)] : letters;
  return name.join('') + (refs.length > 1 ? ', …' : '');
}

/** East Asian letters take two cells. */
function widthOf(label: string): number {
  return label.replace(/[\u2e80-\uffff]/g, '..').length * letterWidth;
}

function CommitDiagram({ name, dots, lanes }: { name: string; dots: readonly Dot[]; lanes: number }) {
  const { t } = useTranslation('plans');
  const x = ({ column }: Dot) => marginX + column * columnWidth;
  const y = ({ lane }: Dot) => marginY + (lanes - 1 - lane) * laneHeight;
  const named = dots.filter(({ commit }) => commit.refs.length > 0);

  // Where two names would overlap, the newer commit's stays.
  const labels: { dot: Dot; left: number; right: number }[] = [];
  for (const dot of named.toReversed()) {
    const size = widthOf(labelOf(dot));
    const left = Math.max(0, x(dot) - size / 2);
    const overlaps = labels.some((other) => other.dot.lane === dot.lane && other.left < left + size + 6);
    if (!overlaps) labels.push({ dot, left, right: left + size });
  }
  const width = Math.max(...dots.map((dot) => x(dot) + marginX), ...labels.map(({ right }) => right), 0);
  const height = 2 * marginY + (lanes - 1) * laneHeight;

  function edge(parent: Dot, child: Dot): string {
    // A branch leaves its parent's lane at once, and a merge joins its own at the last moment.
    const turn = child.parents[0] === parent ? x(parent) : x(child) - columnWidth;
    const middle = turn + columnWidth / 2;
    const curve = `${middle} ${y(parent)} ${middle} ${y(child)} ${turn + columnWidth} ${y(child)}`;
    return `M${x(parent)} ${y(parent)}H${turn}C${curve}H${x(child)}`;
  }

  const description = named
    .map(({ commit }) => t('graph.at', { refs: commit.refs.join(', '), subject: commit.subject }))
    .join(' ');
  return (
    <figure>
      <figcaption className="dim small">{name}</figcaption>
      <svg role="img" aria-label={`${name}: ${description}`} width={width} viewBox={`0 0 ${width} ${height}`}>
        {dots.flatMap((dot) =>
          dot.parents.map((parent) => (
            <path
              key={parent.commit.id + dot.commit.id}
              data-fate={dot.commit.fate}
              data-gap={dot.afterGap}
              d={edge(parent, dot)}
            />
          )),
        )}
        {dots.map((dot) => {
          const { commit, count } = dot;
          return (
            <g key={commit.id} data-fate={commit.fate} transform={`translate(${x(dot)} ${y(dot)})`}>
              <title>
                {count > 1
                  ? t('graph.folded', { count })
                  : [...commit.refs, commit.fate === 'kept' && shortId(commit.id), commit.subject]
                      .filter(Boolean)
                      .join(' · ')}
              </title>
              {count > 1 ? <rect x={-11} y={-7} width={22} height={14} rx={7} /> : <circle r={4} />}
              {count > 1 && <text y={3.5}>{count}</text>}
            </g>
          );
        })}
        {labels.map(({ dot, left }) => (
          <text key={dot.commit.id} className="label" x={left} y={y(dot) + (dot.lane === 0 ? 17 : -10)}>
            {labelOf(dot)}
          </text>
        ))}
      </svg>
    </figure>
  );
}

/** The commits as they are now, and as they will be. */
export function PlanGraph({ graph }: { graph: Preview['graph'] }) {
  const { t } = useTranslation('plans');
  const [now, after] = useMemo(() => [layOutGraph(graph.now), layOutGraph(graph.after)] as const, [graph]);
  const dots = [...now.dots, ...after.dots];
  if (dots.length === 0) return null;
  const lanes = Math.max(...dots.map(({ lane }) => lane)) + 1;
  return (
    <div className="plan-graph">
      <CommitDiagram name={t('graph.now')} dots={now.dots} lanes={lanes} />
      <CommitDiagram name={t('graph.after')} dots={after.dots} lanes={lanes} />
      <p className="legend dim small">
        {explainedFates
          .filter((fate) => dots.some(({ commit }) => commit.fate === fate))
          .map((fate) => (
            <span key={fate}>
              <svg aria-hidden="true" viewBox="-6 -6 12 12" width={12} data-fate={fate}>
                <circle r={4} />
              </svg>
              {t(`graph.fate.${fate}`)}
            </span>
          ))}
        {(graph.truncated || now.simplified || after.simplified) && <span>{t('graph.simplified')}</span>}
      </p>
    </div>
  );
}
