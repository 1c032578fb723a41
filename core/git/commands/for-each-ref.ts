import { nameFields } from '../formats/records';
import { withLibraryFallback } from '../library-fallback';
import { refKinds } from '../read-results';
import type { Repository } from '../repository';
import { readText } from '../run';

const fields = {
  fullName: '%(refname)',
  id: '%(objectname)',
  peeledId: '%(*objectname)',
  head: '%(HEAD)',
  symbolicTarget: '%(symref)',
  upstream: '%(upstream:lstrip=2)',
  date: '%(creatordate:iso-strict)',
};

/** Branches, remote-tracking branches and tags, newest first. */
export const listRefs = withLibraryFallback('listRefs', async (repository, signal) => {
  const namespaces = Object.keys(refKinds).map((name) => `refs/${name}`);
  const args = [
    'for-each-ref',
    '--sort=-creatordate',
    `--format=${Object.values(fields).join('%00')}`,
    ...namespaces,
  ];
  return (await readText(repository, args, { signal })).split('\n').flatMap((line) => {
    const { fullName, id, peeledId, head, symbolicTarget, upstream, date } = nameFields(
      fields,
      line.split('\0'),
    );
    const [, namespace = '', ...name] = fullName.split('/');
    const kind = refKinds[namespace];
    if (!kind || symbolicTarget) return [];
    const commit = peeledId || id;
    return [
      {
        kind,
        name: name.join('/'),
        fullName,
        commit,
        current: head === '*',
        upstream: upstream || null,
        date,
      },
    ];
  });
});

/** The full names of the refs in a namespace that reach a commit id. `namespace` must never be a user's text. */
export async function listRefsContaining(
  repository: Repository,
  commit: string,
  namespace: string,
  signal?: AbortSignal,
) {
  const args = ['for-each-ref', '--format=%(refname)', `--contains=${commit}`, namespace];
  return (await readText(repository, args, { signal })).split('\n').filter(Boolean);
}
