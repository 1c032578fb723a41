import type { Repository } from '../repository';
import { readGit } from '../run';
import { type Attributes, readAttributes } from './check-attr';

/** The attributes by which a working file can differ from its blob in more than its line ends. */
export const contentAttributes = ['filter', 'ident', 'working-tree-encoding'] as const;

export function convertsContent(attributes: Attributes<(typeof contentAttributes)[number]> = {}): boolean {
  return contentAttributes.some((name) => attributes[name] && attributes[name] !== 'unset');
}

export async function readContentAttributes(repository: Repository, path: string, signal?: AbortSignal) {
  return (await readAttributes(repository, contentAttributes, [path], { signal })).get(path);
}

/** The bytes that checking out a blob at this path gives. A filter that is not trusted is left out. */
export async function readAsCheckedOut(
  repository: Repository,
  id: string,
  path: string,
  signal?: AbortSignal,
) {
  return (await readGit(repository, ['cat-file', '--filters', `--path=${path}`, id], { signal })).stdout;
}
