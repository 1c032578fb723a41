import { readObjects } from '../git/commands/cat-file';
import { nameFields } from '../git/formats/records';
import { readLoginPath } from '../git/process/login-path';
import { describePrograms, filterUnseenPrograms } from '../git/programs/require-seen';
import { programsRunBy } from '../git/programs/run-by-commands';
import type { Repository } from '../git/repository';
import { readGit } from '../git/run';
import type { Signature } from '../schemas/commit-facts';
import { type Message, msg, verbatim } from '../schemas/message';
import { hasCode, Refusal } from '../schemas/refusal';

const timeLimitSeconds = 10;
const fields = { verdict: '%G?', signer: '%GS', key: '%GK', output: '%GG' };

/** Git's verdicts, from `%G?`. Any other says that the signature could not be checked. */
const states: Record<string, Signature['state']> = {
  G: 'good',
  U: 'untrusted-key',
  B: 'bad',
  X: 'expired',
  Y: 'expired-key',
  R: 'revoked-key',
};

function unchecked(detail: Message): Signature {
  return { state: 'unchecked', signer: '', key: '', detail };
}

async function verify(repository: Repository, id: string, signal: AbortSignal): Promise<Signature> {
  const args = ['log', '-1', '--no-notes', `--format=${Object.values(fields).join('%x00')}`, id];
  // A desktop launcher's PATH may lack gpg.
  const env: Record<string, string> = process.platform === 'win32' ? {} : { PATH: await readLoginPath() };
  const { stdout, stderr } = await readGit(repository, args, { signal, env, paths: [] });
  const { verdict, signer, key, output } = nameFields(fields, stdout.toString().split('\0'));
  const found = { signer, key, detail: verbatim(`${stderr}${output}`.trim()) };
  // Git calls an SSH signature bad when ssh-keygen did not run at all, and so said nothing.
  if (verdict === 'B' && output.trim() === '') return { ...found, state: 'unchecked' };
  // GnuPG cannot check without the key. An SSH signature carries its key, which then belongs to no allowed signer.
  if ((verdict === 'E' && key !== '') || (verdict === 'U' && signer === ''))
    return { ...found, state: 'unknown-key' };
  return { ...found, state: states[verdict] ?? 'unchecked' };
}

/** Has Git verify a commit's signature, unless that would run a program of the repository's that nobody has seen. */
export async function readSignature(
  repository: Repository,
  id: string,
  signal?: AbortSignal,
): Promise<Signature | null> {
  const bytes = (await readObjects(repository, [id], signal)).get(id);
  const header = bytes?.toString('latin1').split('\n\n', 1)[0] ?? '';
  if (!/^gpgsig(?:-sha256)? /m.test(header)) return null;

  const signing = programsRunBy(repository, ['tag']).filter(({ kind }) => kind === 'signing');
  const unseen = filterUnseenPrograms(repository, signing);
  if (unseen.length > 0) {
    return unchecked(
      msg`Checking it would run a program of this repository that you have not seen: ${describePrograms(unseen)}. Review it with "gitmanager trust".`,
    );
  }
  const timeLimit = AbortSignal.timeout(timeLimitSeconds * 1000);
  try {
    return await verify(repository, id, AbortSignal.any([timeLimit, ...(signal ? [signal] : [])]));
  } catch (error) {
    signal?.throwIfAborted();
    if (timeLimit.aborted) return unchecked(msg`The check did not end within ${timeLimitSeconds} seconds.`);
    if (hasCode(error, 'git_failed')) return unchecked(Refusal.from(error).reason);
    throw error;
  }
}
