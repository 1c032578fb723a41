import { escapeMarkdown } from '../../../core/assistant/explain/markdown';
import { parseCitation } from '../../../core/schemas/citation';
import type { Risk } from '../../../core/schemas/graph';
import { translateMessage } from '../../app/language';
import type { ViewOf } from '../../app/navigation';
import { RemarkButton } from '../../diff/RemarkButton';
import { useShownEnds } from '../since/since';

/** Makes a comment on the change that causes a risk, which cites the places that it affects. */
export function RiskButton({ view, risk }: { view: ViewOf<'review'>; risk: Risk }) {
  const ends = useShownEnds(view);
  if (!ends) return null;
  const { path, line, citation, message, sites } = risk;
  const commit = parseCitation(citation ?? '')?.rev ?? ends.to;
  const side = commit === ends.to ? 'new' : 'old';
  const others = sites.filter((site) => site.path !== path || site.line !== line);
  const text = [
    escapeMarkdown(translateMessage(message)),
    ...others.flatMap((site) => site.citation ?? []),
  ].join(' ');
  return (
    <RemarkButton
      remark={{
        ends,
        review: view.review,
        lines: { path, side, commit, startLine: line, endLine: line },
        text,
      }}
    />
  );
}
