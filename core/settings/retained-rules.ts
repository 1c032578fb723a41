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
    /** What the rule files said before a plan moved them. A commit holds those that are `committed`. */
    setAside: z.array(line.extend({ committed: z.boolean() })),
    forgotten: z.array(line.extend({ name: z.string() })),
  }),
  initial: { setAside: [], forgotten: [] },
};

/** Each working tree has its own. */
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

/** Call this before files are moved about, with the paths that hold uncommitted work. Their rules go on holding. */
export async function retainRules(repository: Repository, uncommitted: readonly string[]): Promise<void> {
  const changed = new Set(uncommitted.filter(isRuleFile));
  const stored = retainedRulesFile(repository);
  const added: z.infer<typeof format.schema>['setAside'] = [];
  for (const file of new Set([rulesFileName, ignoreFileName, ...changed])) {
    const rules = await rulesOnDisk(repository, file);
    const atHead = new Set(changed.has(file) ? await rulesAtHead(repository, file) : rules);
    added.push(...rules.map((rule) => ({ file, rule, committed: atHead.has(rule) })));
  }
  const hold = () => stored.update((now) => ({ ...now, setAside: [...now.setAside, ...added] }));
  // A commit keeps its own rules, but for the moment in which Git moves the files, so those stop no plan.
  if (added.some(({ committed }) => !committed)) hold();
  else if (added.length > 0) unlessUnusable(hold);
}

/** Call this once files have stopped moving. A rule that is back on the disk, or in a commit, need not be held. */
export async function releaseRules(repository: Repository): Promise<void> {
  const stored = retainedRulesFile(repository);
  const { setAside = [] } = unlessUnusable(stored.read) ?? {};
  const missing: typeof setAside = [];
  const uncommitted = setAside.filter(({ committed }) => !committed);
  for (const [file, lines] of Map.groupBy(uncommitted, (held) => held.file)) {
    const back = new Set(await rulesOnDisk(repository, file));
    missing.push(...lines.filter(({ rule }) => !back.has(rule)));
  }
  // If this fails they are only held for longer.
  if (missing.length < setAside.length)
    unlessUnusable(() => stored.update((now) => ({ ...now, setAside: missing })));
}

/** The rules of the files of this name that hold though the working tree may lack them. */
export async function findRetainedRules(repository: Repository, fileName: string): Promise<RetainedRule[]> {
  const { setAside, forgotten } = retainedRulesFile(repository).read();
  const elsewhere = await findRulesInOtherVersions([repository, fileName]);
  return [
    ...setAside
      .filter(({ file }) => baseName(file) === fileName)
      .map(({ file, rule }) => ({ file, rule, kind: 'set-aside', name: '' }) as const),
    ...elsewhere.filter(
      ({ file, rule, name }) => !forgotten.some((other) => isDeepStrictEqual(other, { file, rule, name })),
    ),
  ];
}

/** For a person: the rules that hold and that no file in the working tree shows. */
export async function listRetainedRules(repository: Repository): Promise<RetainedRule[]> {
  const found = await Promise.all(
    [rulesFileName, ignoreFileName].map((name) => findRetainedRules(repository, name)),
  );
  const held: RetainedRule[] = [];
  for (const [file, lines] of Map.groupBy(found.flat(), (line) => line.file)) {
    const shown = new Set(await rulesOnDisk(repository, file));
    held.push(...lines.filter(({ rule }) => !shown.has(rule) && !rule.startsWith('!')));
  }
  return held;
}

/** A person's word that these rules need no longer hold from where they are. */
export function forgetRules(repository: Repository, rules: readonly RetainedRule[]): void {
  const isForgotten = (one: z.infer<typeof line>) =>
    rules.some(({ file, rule }) => file === one.file && rule === one.rule);
  const elsewhere = rules.filter(({ kind }) => kind !== 'set-aside');
  retainedRulesFile(repository).update(({ setAside, forgotten }) => ({
    setAside: setAside.filter((one) => !isForgotten(one)),
    forgotten: [...forgotten, ...elsewhere.map(({ file, rule, name }) => ({ file, rule, name }))],
  }));
}
