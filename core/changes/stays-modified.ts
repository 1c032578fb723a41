import { isUtf8 } from 'node:buffer';
import { readObjectSizes, readObjects } from '../git/commands/cat-file';
import { type Attributes, readAttributes } from '../git/commands/check-attr';
import { contentAttributes, readAsCheckedOut } from '../git/commands/conversion';
import type { Repository } from '../git/repository';
import { readText } from '../git/run';
import { type Message, msg } from '../schemas/message';
import { hasCode } from '../schemas/refusal';
import { firstFew } from '../schemas/text';

const names = [...contentAttributes, 'text', 'eol'] as const;
type Rules = Attributes<(typeof names)[number]>;
type Rule = 'filter=lfs' | 'filter' | 'working-tree-encoding' | 'ident' | 'text';

const largestRead = 4 * 1024 * 1024;
const largestPointer = 1024;
/** A filter can only be judged by running it, which takes two processes a file. */
const mostFiltersRun = 20;
const mostNamed = 5;

const isUsed = (value: string | undefined) => value !== undefined && value !== 'unset';
/** Under `text=auto` Git leaves alone a blob that has CRLF already. */
const normalizes = ({ text, eol }: Rules) => text === 'set' || (text === undefined && isUsed(eol));

/**
 * Returns the attribute that would make Git store this blob differently. `blob` is `undefined` if too large to
 * read.
 */
function brokenRule(rules: Rules, blob: Buffer | undefined): Rule | null {
  if (rules.filter === 'lfs') {
    const isPointer = blob && (blob.length === 0 || blob.toString('latin1').startsWith('version https://'));
    return isPointer ? null : 'filter=lfs';
  }
  if (!blob || isUsed(rules.filter)) return null;
  if (isUsed(rules['working-tree-encoding']) && !isUtf8(blob)) return 'working-tree-encoding';
  if (rules.ident === 'set' && /\$Id:[^$\n]*\$/.test(blob.toString('latin1'))) return 'ident';
  return normalizes(rules) && blob.includes('\r\n') ? 'text' : null;
}

async function survivesFilter(repository: Repository, path: string, id: string, signal?: AbortSignal) {
  try {
    const input = await readAsCheckedOut(repository, id, path, signal);
    return (
      (await readText(repository, ['hash-object', `--path=${path}`, '--stdin'], { input, signal })) === id
    );
  } catch (error) {
    // A filter that fails will say so when the file is written.
    if (hasCode(error, 'git_failed')) return true;
    throw error;
  }
}

/**
 * Warns of the files that will count as modified even straight after a checkout. That happens when a blob was
 * committed before a rule in `.gitattributes`, and so is not what Git would store now. `blobs` maps paths to ids.
 */
export async function explainStaysModified(
  repository: Repository,
  blobs: ReadonlyMap<string, string>,
  options: { cached: boolean; signal: AbortSignal | undefined },
): Promise<Message[]> {
  const { signal } = options;
  const attributes = await readAttributes(repository, names, [...blobs.keys()], options);
  const ruled = [...attributes]
    .filter(([, rules]) => normalizes(rules) || contentAttributes.some((name) => isUsed(rules[name])))
    .map(([path, rules]) => ({ path, rules, id: blobs.get(path) ?? '' }));
  const sizes = await readObjectSizes(
    repository,
    ruled.map(({ id }) => id),
    signal,
  );
  const broken: { path: string; rule: Rule }[] = [];
  let filtersRun = 0;
  let offset = 0;
  const limitOf = (rules: Rules) => (rules.filter === 'lfs' ? largestPointer : largestRead);
  const batches = Map.groupBy(
    ruled.filter(({ id }) => sizes.has(id)),
    ({ id }) => {
      offset += Math.min(sizes.get(id) ?? 0, largestRead);
      return Math.floor(offset / (4 * largestRead));
    },
  );
  for (const batch of batches.values()) {
    const small = batch.filter(({ id, rules }) => (sizes.get(id) ?? 0) <= limitOf(rules));
    const contents = await readObjects(
      repository,
      small.map(({ id }) => id),
      signal,
    );
    for (const { path, rules, id } of batch) {
      const rule = brokenRule(rules, contents.get(id));
      const canRun = isUsed(rules.filter) && rules.filter !== 'lfs' && contents.has(id);
      if (rule) broken.push({ path, rule });
      else if (
        canRun &&
        filtersRun++ < mostFiltersRun &&
        !(await survivesFilter(repository, path, id, signal))
      )
        broken.push({ path, rule: 'filter' });
    }
  }
  return [...Map.groupBy(broken, ({ rule }) => rule)].map(([rule, files]) => {
    const paths = files.map(({ path }) => path);
    const named = firstFew(paths, mostNamed).join(', ');
    return rule === 'filter=lfs'
      ? msg`${named} will stay modified: what is committed predates the Git LFS rule in .gitattributes. To end that, run "git add --renormalize" on it and commit.`
      : rule === 'text'
        ? msg`${named} will stay modified: what is committed has CRLF, and predates the rule for line ends in .gitattributes. To end that, run "git add --renormalize" on it and commit.`
        : msg`${named} will stay modified: what is committed predates the ${rule} rule in .gitattributes. To end that, run "git add --renormalize" on it and commit.`;
  });
}
