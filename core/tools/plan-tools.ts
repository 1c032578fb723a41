import { z } from 'zod';
import { reportEdit } from '../edits/report';
import { getPlan, listPlans, proposePlan } from '../plans/queue';
import { readSyncStatus } from '../plans/sync-status';
import { editReportSchema } from '../schemas/edit';
import { msg } from '../schemas/message';
import { operationSchema } from '../schemas/operation';
import { type Plan, planSchema, previewSchema, syncStatusSchema } from '../schemas/plan';
import { refusalSchema } from '../schemas/refusal';
import { noMessageSearch } from './arguments';
import { hasNoMessageSearch, requireSharedHunkIds, withoutTellingIds } from './plan-ids';
import { defineTool, type Tool, type ToolContext } from './tool';

const plansPerPage = 20;

export const toolPlanSchema = planSchema.extend({
  edit: editReportSchema.optional(),
  preview: previewSchema.omit({ graph: true }),
  failure: refusalSchema.omit({ output: true }).nullable().describe('Why it failed or is stale'),
});

/** What Git or a hook printed can quote files, so it stays out. The graph is for drawing, and is long. */
async function forTool(whole: Plan, context: ToolContext): Promise<z.infer<typeof toolPlanSchema>> {
  const {
    preview: { graph: _graph, ...preview },
    failure,
    ...plan
  } = await withoutTellingIds(whole, context);
  return {
    ...plan,
    preview,
    failure: failure && {
      code: failure.code,
      message:
        failure.code === 'git_failed'
          ? msg`Git or a hook failed. The user can read its output on the plan's card.`
          : failure.message,
      hint: failure.hint,
    },
  };
}

export async function withEditReport(plan: Plan, context: ToolContext) {
  const { repository, signal } = context;
  const isEdit = plan.operation.kind === 'edit';
  return {
    ...(await forTool(plan, context)),
    ...(isEdit && { edit: await reportEdit(repository, plan.id, signal) }),
  };
}

export const planTools: Tool[] = [
  defineTool({
    name: 'get_sync_status',
    description:
      'How the current branch differs from its upstream, as of the last fetch: incoming and outgoing commits, ' +
      'files that both sides touched, which side was rewritten, and predicted conflicts.',
    effect: 'read',
    needs: 'metadata',
    input: z.object({}),
    output: syncStatusSchema,
    run: (_, { repository, signal }) => readSyncStatus(repository, signal),
  }),
  defineTool({
    name: 'propose_plan',
    description:
      'Rehearses a Git operation and queues it for the user to approve. Nothing runs, and no tool can approve it. ' +
      'The preview says what will conflict, which commits are lost or rewritten, and which files are at risk. ' +
      'Uncommitted work is set aside and given back, so it needs no stash.',
    effect: 'propose',
    needs: 'metadata',
    input: z.object({
      operation: operationSchema.refine(hasNoMessageSearch, noMessageSearch),
      reason: z.string().max(2000).default('').describe('Why, in a sentence or two for the user'),
    }),
    output: toolPlanSchema,
    async run(input, context) {
      const { repository, origin, signal } = context;
      requireSharedHunkIds(input.operation);
      return forTool(await proposePlan(repository, { ...input, origin }, signal), context);
    },
  }),
  defineTool({
    name: 'list_plans',
    description: `The plans of this working tree with their states, newest first, ${plansPerPage} a page.`,
    effect: 'read',
    needs: 'metadata',
    input: z.object({ skip: z.int().min(0).default(0) }),
    output: z.object({ plans: z.array(toolPlanSchema), nextSkip: z.int().nullable() }),
    async run({ skip }, context) {
      const plans = await listPlans(context.repository, context.signal);
      const end = skip + plansPerPage;
      const page = await Promise.all(plans.slice(skip, end).map((plan) => forTool(plan, context)));
      return { plans: page, nextSkip: end < plans.length ? end : null };
    },
  }),
  defineTool({
    name: 'get_plan',
    description: 'One plan as it stands now: pending, stale, paused at a conflict, done, and so on.',
    effect: 'read',
    needs: 'metadata',
    input: z.object({ id: z.string() }),
    output: toolPlanSchema,
    run: async ({ id }, context) =>
      withEditReport(await getPlan(context.repository, id, context.signal), context),
  }),
];
