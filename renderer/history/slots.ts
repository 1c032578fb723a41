import { createMenuSlot } from '../app/create-slot';
import type { ViewOf } from '../app/navigation';
/** At the top of the menu of the selected commits. It is given the view that shows them. */
export const commitMenuStart = createMenuSlot<ViewOf<'commit' | 'compare'>>();
