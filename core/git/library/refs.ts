import { Errors, expandOid, listRefs as listRefNames, readObject, resolveRef } from 'isomorphic-git';
import { type Ref, refLabel } from '../../schemas/git';
import { msg } from '../../schemas/message';
import { needsGit } from '../missing';
import { refKinds } from '../read-results';
import type { Repository } from '../repository';
import { isNotFound, libraryOptions, withAlternates } from './access';
import { createCommitReader, isoDate } from './commits';
import { type Config, readConfig } from './config';

function nullIfAbsent(error: unknown): null {
  const isNoCommit = error instanceof Errors.ObjectTypeError || error instanceof Errors.AmbiguousError;
  if (isNotFound(error) || isNoCommit) return null;
  throw error;
}

/** A ref's id, or for a symbolic ref the full name of its target. */
function readRef(gitdir: string, ref: string): Promise<string | null> {
  return resolveRef({ ...libraryOptions(gitdir), ref, depth: 2 }).catch(nullIfAbsent);
}

export async function currentBranchRef({ gitDir }: Repository): Promise<string | null> {
  const head = await readRef(gitDir, 'HEAD');
  return head?.startsWith('refs/') ? head : null;
}

async function findObject(repository: Repository, name: string): Promise<string | null> {
  // The library would open any file by such a name.
  if (/\.\.|\\|^\//.test(name)) return null;
  const isOwn = /^(?:@|(?:[A-Z_]+_)?HEAD)$/.test(name);
  const ref = isOwn ? await readRef(repository.gitDir, name === '@' ? 'HEAD' : name) : name;
  const id = ref && (await resolveRef({ ...libraryOptions(repository.commonDir), ref }).catch(nullIfAbsent));
  if (id || !/^[\da-f]{4,40}$/i.test(name)) return id;
  return withAlternates(repository, (options) => expandOid({ ...options, oid: name.toLowerCase() })).catch(
    nullIfAbsent,
  );
}

export async function lookUpCommit(repository: Repository, rev: string, signal?: AbortSignal) {
  const [, name, steps = ''] = /^([^~^:{]+)((?:[~^]\d*)*)(?:\^\{(?:commit)?\})?$/.exec(rev) ?? [];
  if (name === undefined) {
    if (rev.includes('..')) return null;
    throw needsGit(
      msg`Without Git, a revision is an id, a branch or a tag, with ~ or ^ at most. ${rev} is not.`,
    );
  }
  const read = await createCommitReader(repository, signal);
  const object = await findObject(repository, name);
  let id = object && (await read(object).catch(nullIfAbsent))?.id;
  for (const [, sign, digits] of steps.matchAll(/([~^])(\d*)/g)) {
    const number = Number(digits || 1);
    const [times, parent] = sign === '~' || number === 0 ? [number, 0] : [1, number - 1];
    for (let step = 0; id && step < times; step++) id = (await read(id)).parents[parent];
  }
  return id ?? null;
}

/** The full name of the ref that is a branch's upstream. */
export function findUpstream(config: Config, branch: string): string | null {
  const [remote, merged] = ['remote', 'merge'].map((name) => config.get(`branch.${branch}.${name}`));
  if (!remote || !merged) return null;
  if (remote === '.') return merged;
  return config.has(`remote.${remote}.fetch`)
    ? merged.replace(/^refs\/heads\//, () => `refs/remotes/${remote}/`)
    : null;
}

export async function listRefs(repository: Repository, signal?: AbortSignal): Promise<Ref[]> {
  const [config, current, read] = await Promise.all([
    readConfig(repository),
    currentBranchRef(repository),
    createCommitReader(repository, signal),
  ]);
  const refs: Ref[] = [];
  for (const [namespace, kind] of Object.entries(refKinds)) {
    for (const name of await listRefNames({
      ...libraryOptions(repository.commonDir),
      filepath: `refs/${namespace}`,
    })) {
      const fullName = `refs/${namespace}/${name}`;
      const oid = /\^\{\}$|\.lock$/.test(name) ? null : await readRef(repository.commonDir, fullName);
      const commit = oid && !oid.startsWith('refs/') && (await read(oid).catch(nullIfAbsent));
      if (!commit) continue;
      const tag =
        commit.id !== oid && (await withAlternates(repository, (options) => readObject({ ...options, oid })));
      const tagger = tag && tag.format === 'parsed' && tag.type === 'tag' && tag.object.tagger;
      const upstream = kind === 'branch' ? findUpstream(config, name) : null;
      refs.push({
        kind,
        name,
        fullName,
        commit: commit.id,
        current: fullName === current,
        upstream: upstream && refLabel(upstream),
        date: tagger ? isoDate(tagger) : commit.committerDate,
      });
    }
  }
  return refs.sort((one, other) => Date.parse(other.date) - Date.parse(one.date));
}
