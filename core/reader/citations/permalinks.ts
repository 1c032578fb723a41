import { listRefsContaining } from '../../git/commands/for-each-ref';
import { findCommit } from '../../git/commands/rev-parse';
import { listConfig } from '../../git/config/list';
import { type Forge, findForge } from '../../git/remotes/forge';
import type { Repository } from '../../git/repository';
import { type Citation, type Permalink, parseCitation } from '../../schemas/citation';
import { maxCitedBytes } from './citations';
import { findCitedVersions } from './cited-versions';

interface ForgeRemote {
  remote: string;
  forge: Forge;
}

/** The remotes that are on a known forge, `origin` first. */
async function listForgeRemotes(repository: Repository, signal?: AbortSignal): Promise<ForgeRemote[]> {
  const config = await listConfig(repository, signal);
  const remotes = new Set(config.flatMap(({ key }) => /^remote\.(.+)\.url$/s.exec(key)?.[1] ?? []));
  const applyInsteadOf = (url: string) => {
    const rule = config.find(({ key, value }) => /^url\..+\.insteadof$/s.test(key) && url.startsWith(value));
    return rule ? rule.key.slice('url.'.length, -'.insteadof'.length) + url.slice(rule.value.length) : url;
  };
  return [...remotes]
    .sort((one, other) => Number(other === 'origin') - Number(one === 'origin'))
    .flatMap((remote) => {
      const url = config.find(({ key }) => key === `remote.${remote}.url`)?.value ?? '';
      const forge = findForge(url) ?? findForge(applyInsteadOf(url));
      return forge ? { remote, forge } : [];
    });
}

/** Finds a forge's URL for each citation. A commit that was pushed is preferred to one that was not. */
export async function findPermalinks(
  repository: Repository,
  uris: readonly string[],
  signal?: AbortSignal,
): Promise<Record<string, Permalink>> {
  const sites = await listForgeRemotes(repository, signal);
  const upstream = await findCommit(repository, '@{upstream}', signal).catch(() => null);

  async function locate(citation: Citation) {
    const likely = [citation.rev, upstream].flatMap((rev) => (rev ? { path: citation.path, rev } : []));
    let first: { commit: string; path: string; site?: ForgeRemote } | undefined;
    for await (const { rev: commit = '', path } of findCitedVersions(repository, citation, likely, {
      maxBytes: maxCitedBytes,
      signal,
    })) {
      const refs =
        sites.length > 0 ? await listRefsContaining(repository, commit, 'refs/remotes', signal) : [];
      const site = sites.find(({ remote }) => refs.some((ref) => ref.startsWith(`refs/remotes/${remote}/`)));
      if (site) return { commit, path, site };
      first ??= { commit, path };
      if (citation.rev || sites.length === 0) break;
    }
    return first;
  }

  const permalinks: Record<string, Permalink> = {};
  const located = new Map<string, Awaited<ReturnType<typeof locate>>>();
  for (const uri of uris) {
    const citation = parseCitation(uri);
    if (citation?.repositoryId !== repository.id) continue;
    const { path, sha256, rev, startLine, endLine } = citation;
    const file = JSON.stringify([path, sha256, rev]);
    if (!located.has(file)) located.set(file, await locate(citation));
    const found = located.get(file);
    const url = found && (found.site ?? sites[0])?.forge({ ...found, startLine, endLine });
    if (url) permalinks[uri] = { state: found.site ? 'pushed' : 'unpushed', url };
    else permalinks[uri] = found ? { state: 'no_forge', commit: found.commit } : { state: 'uncommitted' };
  }
  return permalinks;
}
