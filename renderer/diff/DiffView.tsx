import type { ViewOf } from '../app/navigation';

export function DiffView(_: { view: ViewOf<'commit' | 'compare' | 'working' | 'stash'> }) {
  return null;
}
