import type { Ref } from '../../schemas/git';
import { nameFields } from '../formats/records';
import { withLibraryFallback } from '../library-fallback';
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

const kindsByNamespace: Record<string, Ref['kind']> = { heads: 'branch', remotes: 'remote', tags: 'tag' };

/** Branches, remote-tracking branches and tags, newest first. */
export const listRefs = withLibraryFallback('listRefs', async (repository, signal) => {
  const namespaces = Object.keys(kindsByNamespace).map((name) => `refs/${name}`);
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
    const kind = kindsByNamespace[namespace];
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

/** The full names of the refs in a namespace of our own choosing that reach a commit id. */
export async function listRefsContaining(
  repository: Repository,
  commit: string,
  namespace: string,
  signal?: AbortSignal,
) {
  const args = ['for-each-ref', '--format=%(refname)', `--contains=${commit}`, namespace];
  return (await readText(repository, args, { signal })).split('\n').filter(Boolean);
}
