import type { ViewOf } from '../app/navigation';

export function RebaseView(_: { view: ViewOf<'rebase'> }) {
  return null;
}
