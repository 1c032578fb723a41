import type { ViewOf } from '../app/navigation';

export function PlansView(_: { view: ViewOf<'plans'> }) {
  return null;
}
