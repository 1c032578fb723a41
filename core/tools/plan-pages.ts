import { z } from 'zod';
import type { Plan } from '../schemas/plan';

export const filesPerPlanPage = 500;

/** The lists in a preview that have an item for each file. */
const fileLists = ['filesAtRisk', 'filesTooLarge', 'carriedFiles', 'carryConflicts'] as const;

/** What a plan has besides its own fields, if one page does not hold all of its files. */
export const planPageFields = {
  totalFiles: z
    .record(z.string(), z.int())
    .optional()
    .describe(
      "The whole length of each list of files, if they take several pages. The operation's own is paths",
    ),
  nextSkip: z.int().nullable().optional().describe('Pass to get_plan as skip for more files'),
};

type PlanPage = z.infer<z.ZodObject<typeof planPageFields>> &
  Pick<Plan, 'operation'> & { preview: Pick<Plan['preview'], (typeof fileLists)[number]> };

/** Keeps `count` items of each list of files, from `start`. The lists that `plan` has begin at `skipped`. */
export function pageOfFiles<Page extends PlanPage>(
  plan: Page,
  start: number,
  count: number,
  skipped = 0,
): Page {
  const { operation, preview } = plan;
  const paths = ('paths' in operation && operation.paths) || undefined;
  const lengths = Object.fromEntries(fileLists.map((name) => [name, preview[name].length]));
  if (paths) lengths.paths = paths.length;
  const hasMore = Math.max(...Object.values(lengths)) > start + count;
  if (start === 0 && !hasMore) return plan;
  const cut = (items: readonly unknown[]) => items.slice(start, start + count);
  return {
    ...plan,
    operation: paths ? { ...operation, paths: cut(paths) } : operation,
    preview: { ...preview, ...Object.fromEntries(fileLists.map((name) => [name, cut(preview[name])])) },
    totalFiles: plan.totalFiles ?? lengths,
    nextSkip: hasMore ? skipped + start + count : null,
  };
}

/** The `endPage` of a tool that returns one plan. */
export function endPlanPage(page: Record<string, unknown>, count: number, skip: number) {
  return pageOfFiles(page as typeof page & PlanPage, 0, count, skip);
}
