import { isUtf8 } from 'node:buffer';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { readObjects } from '../git/commands/cat-file';
import { unknownIdentity, unsignedCommit } from '../git/commands/commit';
import { storeObjects } from '../git/commands/hash-object';
import { configFlag } from '../git/formats/config-entry';
import { objectHash } from '../git/formats/object-id';
import { readText, writeGit } from '../git/run';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import { hasHook, type RewriteRun, runHook } from './hooks';

/** A commit that a rehearsal has worked out. A parent is an existing commit, or the id of another draft. */
export interface Draft {
  tree: string;
  parents: string[];
  /** The commit that it is a copy of. */
  from: string;
  author: string;
  message: string;
}

export interface Drafts {
  /** By the id of each one's scratch commit, parents first. */
  drafts: ReadonlyMap<string, Draft>;
  /** The drafts whose messages the `commit-msg` hook checks. */
  reworded: ReadonlySet<string>;
  /** Tidies a message as `commit.cleanup` says. `isEdited` is false for one that is only copied. */
  cleanUp(message: string, isEdited: boolean): string;
}

/** Returns a draft's author and message, and its original's parents. What it copies keeps its exact text, converted to UTF-8 as by Git. */
function textOf({ author, message }: Draft, original: Buffer = Buffer.alloc(0)) {
  const split = (text: string) => {
    const end = text.includes('\n\n') ? text.indexOf('\n\n') : text.length;
    return { header: text.slice(0, end), body: text.slice(end + 2) };
  };
  const { header, body } = split(original.toString(isUtf8(original) ? 'utf8' : 'latin1'));
  const parents = header.match(/(?<=^parent )\w+/gm) ?? [];
  // Git has converted such a commit's text for the draft already.
  if (/^encoding /m.test(header)) return { author, message: `${message}\n`, isEdited: false, parents };
  const isEdited = split(original.toString()).body.trim() !== message.trim();
  return {
    author: /(?:^|\n)author ([^\n]*)/.exec(header)?.[1] ?? author,
    message: isEdited ? `${message}\n` : body.replace(/^(?:[ \t\r]*\n)+/, ''),
    isEdited,
    parents,
  };
}

/** Returns a message as the `commit-msg` hook leaves it. */
async function checkMessage(run: RewriteRun, message: string): Promise<string> {
  if (!hasHook(run.context, 'commit-msg')) return message;
  const file = join(run.lock.repository.gitDir, 'COMMIT_EDITMSG');
  await writeFile(file, message);
  await runHook(run, 'commit-msg', [file]);
  return readFile(file, 'utf8');
}

async function writeSigned({ lock, options }: RewriteRun, { tree, parents, author, message }: Draft) {
  const [, name = '', email = '', date = ''] = /^(.*?) ?<(.*)> (.*)$/s.exec(author) ?? [];
  const { code, stdout, stderr } = await writeGit(
    lock,
    ['commit-tree', '--gpg-sign', ...parents.flatMap((id) => ['-p', id]), tree],
    {
      ...options,
      input: message,
      env: { ...options.env, GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_AUTHOR_DATE: `@${date}` },
      expect: [1, 128],
    },
  );
  if (code !== 0) throw unsignedCommit(stderr.trim());
  return stdout.toString().trim();
}

/** Makes the drafts that these tips reach into real commits, which no ref points at yet. Returns their ids by draft. */
export async function writeCommits(
  run: RewriteRun,
  { drafts, reworded, cleanUp }: Drafts,
  tips: readonly string[],
): Promise<Map<string, string>> {
  const { repository, state } = run.context;
  const reached = new Set(tips);
  for (const id of reached) for (const parent of drafts.get(id)?.parents ?? []) reached.add(parent);
  const wanted = [...drafts].filter(([id]) => reached.has(id));
  const ids = new Map<string, string>();
  if (wanted.length === 0) return ids;
  const [originals, committer] = await Promise.all([
    readObjects(
      repository,
      wanted.map(([, { from }]) => from),
    ),
    readText(repository, ['var', 'GIT_COMMITTER_IDENT'], { expect: [128] }),
  ]);
  if (!committer) throw unknownIdentity();

  const unwritten: Buffer[] = [];
  for (const [id, draft] of wanted) {
    const { author, isEdited, ...text } = textOf(draft, originals.get(draft.from));
    const isReworded = reworded.has(id);
    const parents = draft.parents.map((parent) => ids.get(parent) ?? parent);
    // Git does not pick a commit that stays on its parents, and a fixup leaves its message exactly as it is.
    const isOnlyFixedUp = !isEdited && !isReworded && parents.join() === text.parents.join();
    const checked = isReworded ? await checkMessage(run, text.message) : text.message;
    const message = isOnlyFixedUp ? checked : cleanUp(checked, isEdited || isReworded);
    if (isReworded && message.trim() === '') {
      throw new Refusal(
        'invalid_argument',
        msg`The message is empty once commit.cleanup has removed its comment lines.`,
        msg`Write a line that does not begin with the comment character.`,
      );
    }
    if (configFlag(state.config, 'commit.gpgsign')) {
      ids.set(id, await writeSigned(run, { ...draft, parents, author, message }));
      continue;
    }
    const header = [`tree ${draft.tree}`, ...parents.map((parent) => `parent ${parent}`), `author ${author}`];
    const bytes = Buffer.from(`${header.join('\n')}\ncommitter ${committer}\n\n${message}`);
    ids.set(id, objectHash(repository, 'commit', bytes.length).update(bytes).digest('hex'));
    unwritten.push(bytes);
  }
  if (unwritten.length > 0) await storeObjects(repository, 'commit', unwritten, run.options.signal);
  return ids;
}
