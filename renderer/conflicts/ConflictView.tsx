import type { ViewOf } from '../app/navigation';

export function ConflictView(_: { view: ViewOf<'conflict'> }) {
  return null;
}
