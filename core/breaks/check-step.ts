import { diffTrees } from '../git/commands/diff-tree';
import type { Repository } from '../git/repository';
import { runQuery } from '../graph/client';
import { fileTypeOf } from '../graph/parse/file-type';
import { loadPolicy } from '../reader/policy/policy';
import type { Break, NotChecked } from '../schemas/graph';
import type { MergeStep } from '../schemas/plan';

export interface StepCheck {
  breaks: Break[];
  notChecked: NotChecked[];
  /** Neither side changed a file that the graph reads, though both changed files that may be code. */
  isUnread: boolean;
}

const documentOrImage =
  /(?<!CMakeLists)\.(?:md|markdown|rst|adoc|txt|pdf|png|jpe?g|gif|ico|webp|svg)$|(?:^|\/)(?:README|CHANGE(?:S|LOG)|LICEN[CS]E|NOTICE|AUTHORS)$/i;

function group(reason: NotChecked['reason'], paths: string[]): NotChecked[] {
  return paths.length > 0 ? [{ reason, paths, pathCount: paths.length }] : [];
}

/** Checks one merge. The graph is built only if both sides bring something that may be code. */
export async function checkStep(
  repository: Repository,
  step: MergeStep,
  { shared, signal }: { shared: boolean; signal: AbortSignal },
): Promise<StepCheck> {
  const codeNotIn = async (side: string) =>
    (await diffTrees(repository, side, step.result, { signal }))
      .map(({ path }) => path)
      .filter((path) => !documentOrImage.test(path));
  const sides = await Promise.all([codeNotIn(step.onto), codeNotIn(step.other)]);
  if (sides.some(({ length }) => length === 0)) return { breaks: [], notChecked: [], isUnread: false };

  const policy = shared ? await loadPolicy(repository, [], signal) : undefined;
  const {
    read = [],
    withheld = [],
    unsupported = [],
  } = Object.groupBy(new Set(sides.flat()), (path) =>
    policy?.withholds(path) ? 'withheld' : fileTypeOf(path) ? 'read' : 'unsupported',
  );
  const unread = [...group('unsupported', unsupported), ...group('withheld', withheld)];
  if (read.length === 0) return { breaks: [], notChecked: unread, isUnread: true };
  const { breaks, notChecked } = await runQuery(repository, 'breaks', step, { shared, signal });
  return { breaks, notChecked: [...notChecked, ...unread], isUnread: false };
}
