import { refLabel } from '../../schemas/git';
import type { Repository } from '../repository';
import { readText } from '../run';

/** An address as a fetch writes it in `FETCH_HEAD`: with no login, and no `.git` at its end. */
function asFetched(url: string): string {
  return url
    .replace(/^([a-z][a-z\d+.-]*:\/\/)[^/]*@/i, '$1')
    .replace(/^[^/]*@(?=[^/]*:)/, '')
    .replace(/\/+$/, '')
    .replace(/(?<=..)\.git$/, '');
}

/** The message that `git pull` gives its merge, such as "Merge branch 'main' of example.com:project". */
export async function readPullMessage(
  repository: Repository,
  { remote, ref, commit }: { remote: string; ref: string; commit: string },
  signal?: AbortSignal,
): Promise<string> {
  const url = await readText(repository, ['ls-remote', '--get-url', '--', remote], { signal });
  const name = `${ref.startsWith('refs/heads/') ? `branch '${refLabel(ref)}'` : `'${ref}'`} of ${asFetched(url)}`;
  const message = await readText(repository, ['fmt-merge-msg'], { input: `${commit}\t\t${name}\n`, signal });
  // Under `merge.log` it credits people in comments, which a merge adds only when it opens an editor.
  return message.replace(/^\S+ (?:By|Via) .*\n(?=\S+ Via |\* )/gm, '');
}
