import { Check } from 'lucide-react';
import { Tooltip } from 'radix-ui';
import { useRef, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { type CheckedCitation, citedRange } from '../../core/assistant/citations';
import { linesLabel, parseCitation } from '../../core/schemas/citation';
import { show } from '../app/navigation';
import { useShortPath } from '../app/short-path';
import { visibleName } from '../ui/PathLabel';
import { CitationPreview } from './CitationPreview';

/** The preview is placed beside the answer, so that it does not cover the sentence being checked. */
function distanceToMargin(chip: Element | null): number {
  const margin = chip?.closest('.markdown')?.getBoundingClientRect().left;
  return chip && margin ? chip.getBoundingClientRect().left - margin + 16 : 8;
}

/** Its label comes from the address, never from the link's text, which could name other lines. */
export function CitationChip(checked: CheckedCitation) {
  const { t } = useTranslation('citations');
  const { uri, verified, problem = 'unread' } = checked;
  const chip = useRef<HTMLButtonElement>(null);
  const [offset, setOffset] = useState(0);
  const place = citedRange(uri);
  const name = useShortPath(place?.path ?? '');
  if (!place) return <span className="chip unverified">? {t('problem.malformed.name')}</span>;
  const { path, rev, startLine: line } = place;
  const label = visibleName(`${name}:${linesLabel(place)}`);
  const colon = label.lastIndexOf(':');
  const doubt = t(`problem.${problem}.name`);
  return (
    <Tooltip.Provider delayDuration={300} disableHoverableContent>
      <Tooltip.Root onOpenChange={() => setOffset(distanceToMargin(chip.current))}>
        <Tooltip.Trigger
          ref={chip}
          type="button"
          className={verified ? 'chip' : 'chip unverified'}
          aria-label={t(verified ? 'verified' : 'unverified', { label, doubt })}
          onClick={() =>
            show(parseCitation(uri) ? { kind: 'citation', uri } : { kind: 'file', path, rev, line })
          }
        >
          {verified ? <Check /> : '?'}
          <span className="ellipsis">{label.slice(0, colon + 1)}</span>
          <span className="lines">{label.slice(colon + 1)}</span>
          {!verified && doubt}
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
