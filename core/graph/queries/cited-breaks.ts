import type { MergeStep } from '../../schemas/plan';
import type { QueryContext } from '../query';
import { findBreaks } from '../review/breaks';
import { withCitations } from './cite';

/** Finds what one step of a plan breaks. Unlike other results for a person, these have citations, as every card does. */
export async function findCitedBreaks(context: QueryContext, step: MergeStep) {
  const found = await findBreaks(context, { steps: [step] });
  const source = { commit: step.result };
  return withCitations({ ...context, shared: true }, { graph: await context.graph(source), source }, found);
}
