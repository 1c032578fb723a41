import { readObjects } from '../git/commands/cat-file';
import type { Repository } from '../git/repository';
import { baseName } from '../schemas/paths';
import { hasCode } from '../schemas/refusal';
import { parseRules, ruleNames, rulesFileName } from './parse-rules';

export const ignoreFileName = '.gitignore';

export function isRuleFile(path: string): boolean {
  return path === rulesFileName || baseName(path) === ignoreFileName;
}

/** The rules in one version of `gitmanager.yaml` or of a `.gitignore`, each as a line. */
export async function rulesIn(repository: Repository, file: string, bytes: Buffer): Promise<string[]> {
  if (file !== rulesFileName) {
    const lines = new TextDecoder().decode(bytes).split('\n');
    return lines.map((line) => line.trimEnd()).filter((line) => line !== '' && !line.startsWith('#'));
  }
  const { rules } = await parseRules(repository, bytes);
  return ruleNames.flatMap((name) => rules[name].map((pattern) => `${name}: ${pattern}`));
}

/** The rules in each of these blobs. A blob that a partial clone lacks was never checked out here, and is skipped. */
export async function rulesInBlobs(repository: Repository, file: string, ids: readonly string[]) {
  const read = (some: readonly string[]): Promise<[string, Buffer][]> =>
    readObjects(repository, some).then(Array.from<[string, Buffer]>, async (error) => {
      if (!hasCode(error, 'git_failed')) throw error;
      const found: [string, Buffer][] = [];
      for (const id of some.length > 1 ? some : []) found.push(...(await read([id])));
      return found;
    });
  const rules = new Map<string | undefined, string[]>();
  for (const [id, bytes] of await read([...new Set(ids)]))
    rules.set(id, await rulesIn(repository, file, bytes));
  return rules;
}
