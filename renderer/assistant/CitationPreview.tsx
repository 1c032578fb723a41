import { useTranslation } from 'react-i18next';
import type { CheckedCitation, CitedRange } from '../../core/assistant/citations';
import { type Citation, linesLabel, parseCitation } from '../../core/schemas/citation';
import { shortId } from '../../core/schemas/git';
import type { Refusal } from '../../core/schemas/refusal';
import { translateMessage } from '../app/language';
import { useRead } from '../app/queries';
import { visibleName } from '../ui/PathLabel';
import { BeforeAndAfter, ExcerptLines, excerptOf, useCitedChange } from './CitationLines';

const mostLines = 14;

function Waiting({ error }: { error: Refusal | null }) {
  const { t } = useTranslation('citations');
  return <p className="dim">{error ? translateMessage(error.reason) : t('reading')}</p>;
}

function CheckedLines({ uri, citation }: { uri: string; citation: Citation }) {
  const { t } = useTranslation(['citations', 'assistant']);
  const { data: check, error } = useRead('citation.check', uri, citation.rev ? { dependsOn: [] } : {});
  const change = useCitedChange(citation, check);
  if (!check) return <Waiting error={error} />;
  const { state, file } = check;
  return (
    <>
      {state !== 'current' && <p className="warn">{t(`state.${state}`, { lines: linesLabel(check) })}</p>}
      {change ? (
        <BeforeAndAfter change={change} most={mostLines / 2} />
      ) : (
        file && <ExcerptLines excerpt={excerptOf(file.text, check)} most={mostLines} />
      )}
    </>
  );
}

/** Lines of a file that was never read, so that the user can judge the claim. */
function UnreadLines({ path, rev, ...range }: CitedRange) {
  const { t } = useTranslation('citations');
  const { data: file, error } = useRead('history.file', { path, rev, evenIfLarge: false });
  if (!file) return <Waiting error={error} />;
  if (file.kind === 'text') return <ExcerptLines excerpt={excerptOf(file.text, range)} most={mostLines} />;
  return file.kind === 'missing' && <p className="dim">{t('state.missing')}</p>;
}

export function CitationPreview(checked: CheckedCitation & { place: CitedRange }) {
  const { uri, problem, place, notFound = [], foundElsewhere, caveats = [] } = checked;
  const { t } = useTranslation('citations');
  const citation = parseCitation(uri);
  return (
    <>
      <p className="place">
        {visibleName(place.path)}:{linesLabel(place)}
        {place.rev && <span className="dim"> @ {shortId(place.rev)}</span>}
      </p>
      {problem && <p className="warn">{t(`problem.${problem}.meaning`, { terms: notFound.join(', ') })}</p>}
      {caveats.map((caveat) => (
        <p key={caveat}>{t(`caveat.${caveat}.meaning`)}</p>
      ))}
      {foundElsewhere && <p>{t('foundElsewhere', { terms: foundElsewhere.join(', ') })}</p>}
      {citation ? <CheckedLines uri={uri} citation={citation} /> : <UnreadLines {...place} />}
    </>
  );
}
