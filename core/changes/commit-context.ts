import { readFile, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { readIdentity } from '../git/commands/identity';
import { listCommits, readCommit } from '../git/commands/log';
import { findCommit } from '../git/commands/rev-parse';
import { listConfig } from '../git/config/list';
import { readFlag, readTypedValue } from '../git/config/typed-value';
import { configValue } from '../git/formats/config-entry';
import type { Repository } from '../git/repository';
import { type CommitContext, type Identity, identitySchema, type StartingMessage } from '../schemas/changes';

const largestMessageFile = 32_000_000;
const commitsSearchedForAuthors = 3000;

async function readMessageFile(path: string): Promise<string> {
  const found = await stat(path).catch(() => null);
  return found?.isFile() && found.size <= largestMessageFile ? readFile(path, 'utf8') : '';
}

function separateComments(content: string, commentMark: string) {
  const { comments = [], text = [] } = Object.groupBy(
    content.replace(/^\uFEFF/, '').split(/\r?\n/),
    (line) => (line.startsWith(commentMark) ? 'comments' : 'text'),
  );
  const guidance = comments.map((line) => line.slice(commentMark.length).trim());
  return { text: text.join('\n').replace(/\n+$/, ''), guidance: guidance.join('\n').trim() };
}

/** Reads what Git would put in the editor: the message of a stopped merge or pick, or else the template. */
async function readStartingMessage(
  repository: Repository,
  commentMark: string,
): Promise<StartingMessage | null> {
  const files = ['SQUASH_MSG', 'MERGE_MSG'].map((name) => readMessageFile(join(repository.gitDir, name)));
  const prepared = (await Promise.all(files)).join('');
  if (prepared)
    return { source: 'prepared', text: separateComments(prepared, commentMark).text, guidance: '' };
  const path = await readTypedValue(repository, 'path', 'commit.template');
  const template = path && (await readMessageFile(resolve(repository.root, path)));
  return template ? { source: 'template', ...separateComments(template, commentMark) } : null;
}

async function readAmended(repository: Repository, id: string) {
  const [{ message }, unpushed] = await Promise.all([
    readCommit(repository, id),
    listCommits(repository, ['-1', id, '--not', '--remotes']),
  ]);
  const start: StartingMessage = { source: 'amended', text: message, guidance: '' };
  return { start, amendsPushed: unpushed.length === 0 };
}

export async function readCommitContext(
  repository: Repository,
  amend: string | null,
): Promise<CommitContext> {
  const [config, identity, signs] = await Promise.all([
    listConfig(repository),
    readIdentity(repository),
    readFlag(repository, 'commit.gpgSign'),
  ]);
  const mark = configValue(config, 'core.commentstring') ?? configValue(config, 'core.commentchar') ?? 'auto';
  return {
    identity,
    hasOwnIdentity: config.some(({ scope, key }) => scope === 'local' && /^user\.(?:name|email)$/.test(key)),
    signs: signs ?? false,
    ...(amend
      ? await readAmended(repository, amend)
      : { start: await readStartingMessage(repository, mark === 'auto' ? '#' : mark), amendsPushed: false }),
  };
}

/** Lists the people who could be named as co-authors, the most recent first. */
export async function listRecentAuthors(repository: Repository, signal?: AbortSignal): Promise<Identity[]> {
  const head = await findCommit(repository, 'HEAD', signal);
  if (!head) return [];
  const commits = await listCommits(repository, [`-${commitsSearchedForAuthors}`, head], { signal });
  return [...Map.groupBy(commits, ({ email }) => email.toLowerCase()).values()].flatMap(
    ([latest]) => identitySchema.safeParse({ name: latest?.author, email: latest?.email }).data ?? [],
  );
}
