import { useMemo } from 'react';
import { citationLabel, escapeLabel, parseCitation } from '../../../core/schemas/citation';
import { show } from '../../app/navigation';
import { visibleName } from '../../ui/PathLabel';
import { SafeMarkdown } from '../../ui/SafeMarkdown';
import { replaceMentions } from './markdown';

/** Its label comes from the address, never from the link's text, which could name other lines. */
function Chip({ uri }: { uri: string }) {
  const citation = parseCitation(uri);
  if (!citation) return uri;
  return (
    <button
      type="button"
      className="chip"
      title={citation.path}
      onClick={() => show({ kind: 'citation', uri })}
    >
      {visibleName(citationLabel(citation))}
    </button>
  );
}

export function CommentBody({ body, citations }: { body: string; citations: Record<string, string> }) {
  const text = useMemo(
    () => replaceMentions(body, citations, (label, uri) => `[${escapeLabel(label)}](${uri})`),
    [body, citations],
  );
  return (
    <div className="markdown selectable">
      <SafeMarkdown text={text} Citation={Chip} />
    </div>
  );
}
