import type { ViewOf } from '../app/navigation';

export function FileView(_: { view: ViewOf<'file'> }) {
  return null;
}
