import type { Finding } from '../../core/assistant/jobs/findings';
import { createComponentSlot } from '../app/create-slot';
import type { RequestedChecks } from './requested-checks';

/** The buttons on a finding's card, before the one that dismisses it. */
export const findingButtons = createComponentSlot<{ finding: Finding }>();

/** The card of some checks that the model has asked for. */
export const requestedChecksCard = createComponentSlot<{ requested: RequestedChecks }>();
