import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type ConfigEntry, configValue } from '../formats/config-entry';
import { splitRecords } from '../formats/records';
import type { Repository } from '../repository';
import { readGit } from '../run';
import { readObjectSizes, readObjects } from './cat-file';

const longestPointer = 1024;
const lfsPointer = /^version https:\/\/git-lfs\S+\noid sha256:([0-9a-f]{64})\nsize (\d+)\n$/;

/**
 * The tracked files that may hold more than Git would write for them, although it calls them unchanged: those
 * that pass through a clean filter other than LFS, and those with carriage returns that Git takes out.
 */
export async function listConvertedFiles(
  repository: Repository,
  config: readonly ConfigEntry[],
  signal?: AbortSignal,
) {
  const filtered = config
    .flatMap(({ key }) => /^filter\.([\w.-]+)\.(?:clean|process)$/.exec(key)?.[1] ?? [])
    .filter((name) => name !== 'lfs')
    .map((name) => `:(attr:filter=${name})`);
  const autoCrlf = configValue(config, 'core.autocrlf');
  const writesCrlf = autoCrlf === 'true' || (process.platform === 'win32' && autoCrlf !== 'input');
  const normalized =
    autoCrlf === 'input'
      ? ['.']
      : ['eol=lf', ...(writesCrlf ? [] : ['text', 'text=auto'])].map((rule) => `:(attr:${rule})`);
  const list = async (...args: string[]) =>
    splitRecords((await readGit(repository, args, { signal, expect: [1] })).stdout);
  const lists = await Promise.all([
    filtered.length > 0 ? list('ls-files', '-z', '--', ...filtered) : [],
    list(
      'grep',
      '-lzIF',
      '--no-color',
      '--no-recurse-submodules',
      '--no-textconv',
      '-e',
      '\r',
      '--',
      ...normalized,
    ),
  ]);
  return lists.flat();
}

/** Of these blobs, the Git LFS pointers whose content is in this clone, each with that content's size. */
export async function findLfsContent(
  repository: Repository,
  config: readonly ConfigEntry[],
  blobs: readonly string[],
) {
  const found = new Map<string, number>();
  const objects = join(resolve(repository.commonDir, configValue(config, 'lfs.storage') ?? 'lfs'), 'objects');
  if (!existsSync(objects) || !configValue(config, 'filter.lfs.smudge')?.match(/^(?!.*--skip)/)) return found;
  const small = [...(await readObjectSizes(repository, blobs))].filter(([, size]) => size <= longestPointer);
  for (const [id, bytes] of await readObjects(
    repository,
    small.map(([blob]) => blob),
  )) {
    const [, oid, size] = lfsPointer.exec(bytes.toString('latin1')) ?? [];
    if (oid && existsSync(join(objects, oid.slice(0, 2), oid.slice(2, 4), oid))) found.set(id, Number(size));
  }
  return found;
}
