import type { ViewOf } from '../app/navigation';

export function TreeView(_: { view: ViewOf<'tree'> }) {
  return null;
}
