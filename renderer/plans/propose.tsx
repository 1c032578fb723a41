import type { Operation } from '../../core/schemas/operation';

/** Rehearses an operation and shows its card for approval. */
export function proposePlan(_operation: Operation): void {}

/** For a person's own click on a harmless action: runs it at once, and shows the card only if it puts work at risk. */
export function runPlan(_operation: Operation): void {}
