import type { SyncStatus } from '../../core/schemas/plan';
import { createComponentSlot } from '../app/create-slot';
/** Beside Pull or Push in the sync view, when a branch differs from its upstream. */
export const syncButtons = createComponentSlot<{ status: SyncStatus }>();
