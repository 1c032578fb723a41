import { collidesWith } from '../../git/files/work-paths';
import { configValue } from '../../git/formats/config-entry';
import type { RepositoryContext, RepositoryState } from '../../journal/repository-state';
import { refLabel } from '../../schemas/git';
import type { Card } from '../../schemas/plan';
import { isProtectedBranch, readTeamRules } from '../../settings/team-rules';

const longestName = 40;
const createPrefix = 'git switch --create ';

/** Lists the branches that a remote's HEAD names, and the usual default names, since there may be no remote. */
function defaultBranches({ symbolic, config }: RepositoryState): (string | undefined)[] {
  const named = [...symbolic].flatMap(([name, target]) =>
    /^refs\/remotes\/.+\/HEAD$/.test(name) ? target.slice(name.length - 'HEAD'.length) : [],
  );
  return [...named, 'main', 'master', configValue(config, 'init.defaultbranch')];
}

function nameFor(title: string): string {
  const words = title
    .toLowerCase()
    .normalize()
    .match(/[\p{L}\p{N}]+/gu) ?? ['change'];
  const letters = [...words.join('-')];
  const name = letters.slice(0, longestName + 1).join('');
  return letters.length > longestName ? name.replace(/-[^-]*$/, '') : name;
}

/** Returns the full name of the branch that an edit creates first, if the current one is protected or the default. */
export async function featureBranchFor(context: RepositoryContext, title: string): Promise<string | null> {
  const { head, refs } = context.state;
  const rules = await readTeamRules(context.repository);
  if (!head.ref || !head.commit) return null;
  const current = refLabel(head.ref);
  if (!isProtectedBranch(rules, current) && !defaultBranches(context.state).includes(current)) return null;

  const isTaken = collidesWith([...refs.keys()].map((name) => name.toLowerCase()));
  const folderIsTaken = [...refs.keys()].some((name) => name.toLowerCase() === 'refs/heads/edit');
  const stem = `refs/heads/edit${folderIsTaken ? '-' : '/'}${nameFor(title)}`;
  for (let number = 1; ; number++) {
    const name = number === 1 ? stem : `${stem}-${number}`;
    if (!isTaken(name)) return name;
  }
}

export function createBranchCommand(ref: string): string {
  return `${createPrefix}${refLabel(ref)}`;
}

/** Returns the short name of the branch that an edit's card says it will create. */
export function featureBranchOf({ commands: [first] }: Card): string | null {
  return first?.startsWith(createPrefix) ? first.slice(createPrefix.length) : null;
}
