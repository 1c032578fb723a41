import type { ViewOf } from '../app/navigation';

export function CitationView(_: { view: ViewOf<'citation'> }) {
  return null;
}
