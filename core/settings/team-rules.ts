import { readdirSync } from 'node:fs';
import { lstat, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Repository } from '../git/repository';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import { mistake, noRules, parseRules, ruleNames, rulesFileName, type TeamRules } from './parse-rules';
import { globExpression } from './path-patterns';
import { findRetainedRules } from './retained-rules';

const maxBytes = 1024 * 1024;
/** Notepad adds `.txt`, and Explorer hides it. */
const rulesFileLookalike = /^\.?git[-_]?manager\.(?:ya?ml|ymal)(?:\.txt|\.ya?ml)?\s*$/i;

async function readWorkingRules(repository: Repository): Promise<TeamRules> {
  const names = readdirSync(repository.root).filter((name) => rulesFileLookalike.test(name));
  const misnamed = names.find((name) => name !== rulesFileName);
  if (misnamed) {
    throw new Refusal(
      'invalid_settings',
      msg`${misnamed} looks like the team's rules, under the wrong name.`,
      msg`Rename it to gitmanager.yaml. Until then, no tool reads any file.`,
    );
  }
  if (names.length === 0) return noRules();
  const path = join(repository.root, rulesFileName);
  const found = await lstat(path);
  if (!found.isFile() || found.size > maxBytes) {
    throw mistake(1, msg`It must be an ordinary file of at most 1 MB.`);
  }
  const parsed = await parseRules(repository, await readFile(path));
  if (parsed.mistake) throw parsed.mistake;
  return parsed.rules;
}

/**
 * Reads the rules in the working tree's `gitmanager.yaml`, and adds the retained ones. A mistake in the file is
 * refused and never skipped, since it may hide a limit.
 */
export async function readTeamRules(repository: Repository): Promise<TeamRules> {
  const rules = await readWorkingRules(repository);
  const retained = await findRetainedRules(repository, rulesFileName);
  for (const name of ruleNames) {
    const own = retained.flatMap(({ rule }) =>
      rule.startsWith(`${name}: `) ? rule.slice(name.length + 2) : [],
    );
    rules[name] = [...new Set([...rules[name], ...own])];
  }
  return rules;
}

/** Ignores letter case. `release/*` and `release/` cover `release/2/fix` too. */
export function isProtectedBranch({ protectedBranches }: TeamRules, branch: string): boolean {
  return protectedBranches.some((pattern) =>
    globExpression(pattern.replace(/\/\*?$/, '/**'), 'i').test(branch),
  );
}
