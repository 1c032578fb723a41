import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { findBlobsAt } from '../git/commands/saved-versions';
import type { Repository } from '../git/repository';
import { baseName } from '../schemas/paths';
import type { RetainedRule } from '../schemas/rules';
import { repositoryFolder } from './home';
import { rulesFileName } from './parse-rules';
import { ignoreFileName, isRuleFile, rulesIn, rulesInBlobs } from './rule-files';
import { findRulesInOtherVersions } from './rules-in-other-versions';
import { storedFile, unlessUnusable } from './stored-file';

const line = z.object({ file: z.string(), rule: z.string() });
const format = {
  version: 1,
  schema: z.object({
    /** The rules in the working tree before a plan moved its files. Those that are `committed` are also in a commit. */
    setAside: z.array(line.extend({ committed: z.boolean() })),
    forgotten: z.array(line.extend({ name: z.string() })),
  }),
  initial: { setAside: [], forgotten: [] },
};

/**
 * A retained rule is a line of `gitmanager.yaml` or `.gitignore` that still applies although a switch, a reset, a
 * stash or a plan has taken it out of the working tree. Each working tree has a file of those that its plans set
 * aside, and of those that the user chose to forget.
 */
function retainedRulesFile(repository: Repository) {
  return storedFile(join(repositoryFolder(repository), `rules-${repository.id}.json`), format);
}

async function rulesOnDisk(repository: Repository, file: string): Promise<string[]> {
  const path = join(repository.root, file);
  const isFile = (await stat(path).catch(() => null))?.isFile();
  return isFile ? rulesIn(repository, file, await readFile(path)) : [];
}

async function rulesAtHead(repository: Repository, file: string): Promise<string[]> {
  const [id] = await findBlobsAt(repository, ['HEAD'], file);
  return (id && (await rulesInBlobs(repository, file, [id])).get(id)) || [];
}

/**
 * Saves the working tree's rules, so that they still apply while a plan moves files. Pass the paths with
 * uncommitted work.
 */
export async function retainRules(repository: Repository, uncommitted: readonly string[]): Promise<void> {
  const changed = new Set(uncommitted.filter(isRuleFile));
  const stored = retainedRulesFile(repository);
  const added: z.infer<typeof format.schema>['setAside'] = [];
  for (const file of new Set([rulesFileName, ignoreFileName, ...changed])) {
    const rules = await rulesOnDisk(repository, file);
    const atHead = new Set(changed.has(file) ? await rulesAtHead(repository, file) : rules);
    added.push(...rules.map((rule) => ({ file, rule, committed: atHead.has(rule) })));
  }
  const save = () => stored.update((now) => ({ ...now, setAside: [...now.setAside, ...added] }));
  // Committed rules are missing only while Git moves the files, so a failure to save them does not stop the plan.
  if (added.some(({ committed }) => !committed)) save();
  else if (added.length > 0) unlessUnusable(save);
}

/** Call this after a plan has moved files. It drops the saved rules that are back on disk or are in a commit. */
export async function releaseRules(repository: Repository): Promise<void> {
  const stored = retainedRulesFile(repository);
  const { setAside = [] } = unlessUnusable(stored.read) ?? {};
  const missing: typeof setAside = [];
  const uncommitted = setAside.filter(({ committed }) => !committed);
  for (const [file, lines] of Map.groupBy(uncommitted, (retained) => retained.file)) {
    const back = new Set(await rulesOnDisk(repository, file));
    missing.push(...lines.filter(({ rule }) => !back.has(rule)));
  }
  // If this fails, they are only retained for longer.
  if (missing.length < setAside.length)
    unlessUnusable(() => stored.update((now) => ({ ...now, setAside: missing })));
}

/** The retained rules from files with this name. The working tree may have some of them too. */
export async function findRetainedRules(repository: Repository, fileName: string): Promise<RetainedRule[]> {
  const { setAside, forgotten } = retainedRulesFile(repository).read();
  const inOtherVersions = await findRulesInOtherVersions([repository, fileName]);
  return [
    ...setAside
      .filter(({ file }) => baseName(file) === fileName)
      .map(({ file, rule }) => ({ file, rule, kind: 'set-aside', name: '' }) as const),
    ...inOtherVersions.filter(
      ({ file, rule, name }) => !forgotten.some((other) => isDeepStrictEqual(other, { file, rule, name })),
    ),
  ];
}

/** Lists for the user the retained rules that no file in the working tree has. */
export async function listRetainedRules(repository: Repository): Promise<RetainedRule[]> {
  const found = await Promise.all(
    [rulesFileName, ignoreFileName].map((name) => findRetainedRules(repository, name)),
  );
  const retained: RetainedRule[] = [];
  for (const [file, lines] of Map.groupBy(found.flat(), (line) => line.file)) {
    const shown = new Set(await rulesOnDisk(repository, file));
    retained.push(...lines.filter(({ rule }) => !shown.has(rule) && !rule.startsWith('!')));
  }
  return retained;
}

/** Stops retaining these rules, at the user's request. */
export function forgetRules(repository: Repository, rules: readonly RetainedRule[]): void {
  const isForgotten = (one: z.infer<typeof line>) =>
    rules.some(({ file, rule }) => file === one.file && rule === one.rule);
  const inOtherVersions = rules.filter(({ kind }) => kind !== 'set-aside');
  retainedRulesFile(repository).update(({ setAside, forgotten }) => ({
    setAside: setAside.filter((one) => !isForgotten(one)),
    forgotten: [...forgotten, ...inOtherVersions.map(({ file, rule, name }) => ({ file, rule, name }))],
  }));
}
