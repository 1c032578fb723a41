import type { CorpusFile } from './corpus';
import type { Question } from './question';
import { weights } from './weights';

const guideName =
  /(?:^|\/)(?:readme|contribut|hacking|develop|install|building|testing|releas|agents)[^/]*$/i;
const taskFile =
  /^(?:package\.json|composer\.json|deno\.jsonc?|(?:gnu)?makefile|justfile|rakefile|taskfile\.ya?ml|tox\.ini|noxfile\.py|pyproject\.toml|mix\.exs|scripts?\/[^/]+|\.github\/workflows\/[^/]+)$/i;
/** It names every feature once, and explains none. */
const changeLog = /(?:^|\/)(?:change-?log|changes|history|news|release[-_]?notes?)(?:\.\w+)?$/i;

/** For a chore, such as running the tests, the project's guides come first, and then the files that list its tasks. */
function factorForChore({ path, kind }: CorpusFile): number {
  const depth = path.split('/').length;
  if (kind === 'document' && guideName.test(path) && depth <= 2)
    return /contribut|hacking|develop/i.test(path) ? 3 : 2;
  if (taskFile.test(path)) return 1.5;
  return kind === 'document' && !changeLog.test(path) ? 0.8 : 0.4;
}

/** Returns the factor by which a file's score is multiplied for what the file is. Product code comes first. */
export function factorOf(file: CorpusFile, { isChore, wants }: Question): number {
  if (isChore) return factorForChore(file);
  const { path, role, kind, index } = file;
  const byRole = role === 'product' ? 1 : role === 'example' ? weights.example : weights.test;
  const byKind = kind === 'code' ? 1 : weights[kind] * (changeLog.test(path) ? 0.6 : 1);
  // A longer file does more, which the allowance for length in its score overlooks.
  const bySize = index.summary.length ** weights.size;
  const isWanted = wants && wants === (kind === 'document' ? kind : role);
  return bySize * (isWanted ? weights.wanted : Math.min(byRole, byKind));
}
