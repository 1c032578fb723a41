import { Check } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import type { CheckedCitation } from '../../core/assistant/citations';
import { citationLabel, citationUri, parseCitation } from '../../core/schemas/citation';
import { shortId } from '../../core/schemas/git';
import { show } from '../app/navigation';
import { visibleName } from '../ui/PathLabel';

/** Compared by what it cites, since Markdown encodes a link's address anew. */
export function findChecked(citations: readonly CheckedCitation[], uri: string): CheckedCitation | undefined {
  const canonical = (text: string) => {
    const citation = parseCitation(text);
    return citation && citationUri(citation);
  };
  const wanted = canonical(uri);
  return citations.find((one) => one.uri === uri) ?? citations.find((one) => canonical(one.uri) === wanted);
}

/** Its label comes from the address, never from the link's text, which could name other lines. */
export function CitationChip({ uri, verified }: CheckedCitation) {
  const { t } = useTranslation('assistant');
  const citation = parseCitation(uri);
  if (!citation) return <span className="chip unverified">? {t('chip.unreadable')}</span>;
  const label = visibleName(citationLabel(citation));
  const colon = label.lastIndexOf(':');
  const source = [visibleName(citation.path), citation.rev && shortId(citation.rev)]
    .filter(Boolean)
    .join(' @ ');
  return (
    <button
      type="button"
      className={verified ? 'chip' : 'chip unverified'}
      aria-label={t(verified ? 'chip.verified' : 'chip.unverified', { label })}
      title={`${source}\n${t(verified ? 'verifiedMeans' : 'unverifiedMeans')}`}
      onClick={() => show({ kind: 'citation', uri })}
    >
      {verified ? <Check /> : '?'}
      <span className="ellipsis">{label.slice(0, colon + 1)}</span>
      <span className="lines">{label.slice(colon + 1)}</span>
      {!verified && t('chip.notRead')}
    </button>
  );
}
