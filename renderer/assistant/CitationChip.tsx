import { Check, History, type LucideIcon, MapPin, Minus, UnfoldVertical } from 'lucide-react';
import { Tooltip } from 'radix-ui';
import { useRef, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { type CheckedCitation, type CitationCaveat, citedRange } from '../../core/assistant/citations';
import { linesLabel, parseCitation } from '../../core/schemas/citation';
import { shortId } from '../../core/schemas/git';
import { cutAt } from '../../core/schemas/text';
import { show } from '../app/navigation';
import { useShortPath } from '../app/short-path';
import { visibleName } from '../ui/PathLabel';
import { CitationPreview } from './CitationPreview';

const longestTerm = 14;
const caveatIcons: Record<CitationCaveat, LucideIcon> = {
  named: MapPin,
  old: Minus,
  notOnDisk: History,
  wide: UnfoldVertical,
};

/** The preview is placed beside the answer, so that it does not cover the sentence being checked. */
function distanceToMargin(chip: Element | null): number {
  const margin = chip?.closest('.markdown')?.getBoundingClientRect().left;
  return chip && margin ? chip.getBoundingClientRect().left - margin + 16 : 8;
}

function firstTerm([term = '', ...others]: readonly string[]): string {
  return cutAt(term, longestTerm) + (term.length > longestTerm || others.length > 0 ? '…' : '');
}

/** Its label comes from the address, never from the link's text, which could name other lines. */
export function CitationChip(checked: CheckedCitation) {
  const { t } = useTranslation('citations');
  const { uri, verified, problem = 'unread', notFound = [], caveats = [] } = checked;
  const chip = useRef<HTMLButtonElement>(null);
  const [offset, setOffset] = useState(0);
  const place = citedRange(uri);
  const name = useShortPath(place?.path ?? '');
  if (!place) return <span className="chip unverified">? {t('problem.malformed.name')}</span>;
  const { path, rev, startLine: line } = place;
  const label = visibleName(`${name}:${linesLabel(place)}`);
  const colon = label.lastIndexOf(':');
  const caveat = verified ? caveats[0] : undefined;
  const Icon = caveat ? caveatIcons[caveat] : Check;
  const facts = { commit: shortId(rev ?? ''), term: firstTerm(notFound) };
  const doubt = verified ? caveat && t(`caveat.${caveat}.name`, facts) : t(`problem.${problem}.name`, facts);
  return (
    <Tooltip.Provider delayDuration={300} disableHoverableContent>
      <Tooltip.Root onOpenChange={() => setOffset(distanceToMargin(chip.current))}>
        <Tooltip.Trigger
          ref={chip}
          type="button"
          className={verified ? 'chip' : 'chip unverified'}
          data-caveat={caveat}
          aria-label={t(verified ? (caveat ? 'withCaveat' : 'read') : 'unverified', { label, doubt })}
          onClick={() =>
            show(parseCitation(uri) ? { kind: 'citation', uri } : { kind: 'file', path, rev, line })
          }
        >
          {verified ? <Icon /> : '?'}
          <span className="ellipsis">{label.slice(0, colon + 1)}</span>
          <span className="lines">{label.slice(colon + 1)}</span>
          {doubt}
        </Tooltip.Trigger>
        <Tooltip.Portal>
          <Tooltip.Content className="citation-preview" side="left" sideOffset={offset} collisionPadding={8}>
            <CitationPreview {...checked} place={place} />
          </Tooltip.Content>
        </Tooltip.Portal>
      </Tooltip.Root>
    </Tooltip.Provider>
  );
}
