import './citations.css';
import { useTranslation } from 'react-i18next';
import type { Citation, CitationCheck, Excerpt, LineRange } from '../../core/schemas/citation';
import { cutAt } from '../../core/schemas/text';
import { useTurns } from './turns';

type CitedChange = NonNullable<CitationCheck['change']>;

const longestLine = 400;

export function excerptOf(text: string, { startLine, endLine }: LineRange): Excerpt {
  return { startLine, lines: text.split(/\r?\n/, endLine).slice(startLine - 1) };
}

function sharedIndent(lines: readonly string[]): number {
  return Math.min(...lines.map((line) => line.search(/\S/)).filter((indent) => indent >= 0));
}

export function ExcerptLines({
  excerpt,
  most,
  differsFrom,
}: {
  excerpt: Excerpt;
  most: number;
  differsFrom?: Excerpt;
}) {
  const { t } = useTranslation('citations');
  const { startLine, lines } = excerpt;
  const shown = lines.slice(0, most);
  const indent = sharedIndent([...shown, ...(differsFrom?.lines.slice(0, most) ?? [])]);
  const others = differsFrom && new Set(differsFrom.lines);
  return (
    <div className="cited-lines selectable">
      {shown.map((line, index) => (
        <code
          key={String(index)}
          data-line={startLine + index}
          data-differs={others?.has(line) === false || undefined}
        >
          {cutAt(line.slice(indent), longestLine)}
          {line.length - indent > longestLine && '…'}
        </code>
      ))}
      {lines.length === 0 && <p className="dim">{t('noLines')}</p>}
      {lines.length > most && <p className="dim">{t('moreLines', { count: lines.length - most })}</p>}
    </div>
  );
}

/**
 * What changed in the cited lines. If Git never stored the old lines, they come from the conversation's
 * ledger.
 */
export function useCitedChange(
  citation: Citation | null,
  check: CitationCheck | undefined,
): CitedChange | undefined {
  const ledger = useTurns(({ session }) => session?.ledger);
  if (!citation || check?.state !== 'changed' || !check.file) return undefined;
  const lines = ledger?.find(citation)?.textOf(citation);
  const fromLedger = lines && {
    before: { startLine: citation.startLine, lines },
    after: excerptOf(check.file.text, citation),
  };
  return check.change ?? fromLedger ?? undefined;
}

function sharedStart(one: readonly string[], other: readonly string[]): number {
  const first = one.findIndex((line, index) => line !== other[index]);
  return first < 0 ? one.length : first;
}

/** Leaves out all but one of the lines that both have at either end, so that the difference is visible. */
function aroundDifference({ before, after }: CitedChange): CitedChange {
  const head = sharedStart(before.lines, after.lines);
  const tail = sharedStart(before.lines.slice(head).reverse(), after.lines.slice(head).reverse());
  const skipped = Math.max(head - 1, 0);
  const cut = ({ startLine, lines }: Excerpt) => ({
    startLine: startLine + skipped,
    lines: lines.slice(skipped, lines.length - tail + 1),
  });
  return { before: cut(before), after: cut(after) };
}

export function BeforeAndAfter({ change, most }: { change: CitedChange; most: number }) {
  const { t } = useTranslation('citations');
  const { before, after } = aroundDifference(change);
  return (
    <>
      <figure className="cited-before">
        <figcaption>{t('then')}</figcaption>
        <ExcerptLines excerpt={before} most={most} differsFrom={after} />
      </figure>
      <figure className="cited-after">
        <figcaption>{t('now')}</figcaption>
        <ExcerptLines excerpt={after} most={most} differsFrom={before} />
      </figure>
    </>
  );
}
