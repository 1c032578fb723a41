import { type ChangedFile, type Comparison, submoduleMode } from '../../schemas/git';
import { hasCode } from '../../schemas/refusal';
import { hidesUntracked, readCachedConfig } from '../config/cached';
import { algorithmFlags, contextFlags, listingFlags } from '../config/diff-flags';
import { type Patch, parsePatch } from '../formats/patch';
import { splitRecords } from '../formats/records';
import { withLibraryFallback } from '../library-fallback';
import { untrackedFile } from '../read-results';
import type { ChangeOptions, LineCounts, ListOptions, PatchedFile, PatchOptions } from '../reads';
import type { Repository } from '../repository';
import { readGit, streamGit } from '../run';
import { findCommit } from './rev-parse';
import { changeKind } from './status';

const noPrograms = ['--no-ext-diff', '--no-textconv'];
/** Counting the lines of a larger file takes seconds, so it counts as binary. */
const withoutHugeFiles = { 'core.bigFileThreshold': '50m' };

/**
 * The arguments for a comparison. It uses plumbing, which ignores the user's display settings such as
 * `diff.noprefix` and `diff.external`.
 */
export async function diffArgs(repository: Repository, comparison: Comparison, flags: readonly string[]) {
  const common = [...noPrograms, ...flags];
  if (comparison.kind === 'unstaged') return ['diff-files', '-2', ...common];
  if (comparison.kind === 'commits') {
    return ['diff-tree', '-r', ...common, comparison.from ?? repository.emptyTree, comparison.to];
  }
  const head = (await findCommit(repository, 'HEAD')) ?? repository.emptyTree;
  const side = comparison.kind === 'staged' ? ['--cached', '--ita-invisible-in-index'] : [];
  return ['diff-index', ...side, ...common, head];
}

function nullIfZero(field: string | undefined): string | null {
  return field && /[^0]/.test(field) ? field : null;
}

function parseRaw(records: readonly string[]): ChangedFile[] {
  const files: ChangedFile[] = [];
  let index = 0;
  while (records[index]?.startsWith(':')) {
    const [oldMode, newMode, oldId, newId, letter = ''] = (records[index++] ?? '').slice(1).split(' ');
    const status = changeKind(letter.charAt(0)) ?? 'modified';
    const oldPath = records[index++] ?? '';
    const path = status === 'renamed' || status === 'copied' ? (records[index++] ?? '') : oldPath;
    // A conflicted path comes twice: as unmerged, then compared with our side.
    const isConflicted = files.at(-1)?.path === path;
    if (isConflicted) files.pop();
    files.push({
      path,
      oldPath,
      status: isConflicted ? 'conflicted' : status,
      oldMode: nullIfZero(oldMode),
      newMode: nullIfZero(newMode),
      oldId: nullIfZero(oldId),
      newId: nullIfZero(newId),
    });
  }
  return files;
}

function parseNumstat(records: readonly string[]): Map<string, LineCounts> {
  const counts = new Map<string, LineCounts>();
  for (let index = 0; index < records.length; index++) {
    const [added, deleted, ...name] = (records[index] ?? '').split('\t');
    const isRename = name.join('\t') === '';
    if (isRename) index += 2;
    const path = isRename ? (records[index] ?? '') : name.join('\t');
    counts.set(path, {
      additions: Number(added) || 0,
      deletions: Number(deleted) || 0,
      binary: added === '-',
    });
  }
  return counts;
}

async function listUntracked(repository: Repository, options: ListOptions): Promise<ChangedFile[]> {
  if (hidesUntracked(await readCachedConfig(repository))) return [];
  const { stdout } = await readGit(repository, ['ls-files', '--others', '--exclude-standard', '-z'], options);
  return splitRecords(stdout).map(untrackedFile);
}

async function listTracked(repository: Repository, comparison: Comparison, options: ChangeOptions) {
  const listing = options.asConfigured
    ? listingFlags(repository, await readCachedConfig(repository))
    : ['-M'];
  const args = await diffArgs(repository, comparison, [...listing, '--raw', '-z']);
  const { stdout } = await readGit(repository, args, options).catch((error) => {
    if (!hasCode(error, 'git_failed')) throw error;
    // Finding renames reads content, which a partial or damaged clone may lack.
    return readGit(repository, args.with(args.indexOf(listing[0] ?? ''), '--no-renames'), options);
  });
  return parseRaw(splitRecords(stdout));
}

/** The files that differ. Against the working tree, untracked files are among them if status lists them. */
export const listChangedFiles = withLibraryFallback(
  'listChangedFiles',
  async (repository, comparison, { paths = [], ...rest } = {}) => {
    const options = { paths, ...rest };
    if (comparison.kind === 'commits' || comparison.kind === 'staged')
      return listTracked(repository, comparison, options);
    const [files, untracked, edited, staged] = await Promise.all([
      listTracked(repository, comparison, options),
      listUntracked(repository, options),
      readGit(repository, ['ls-files', '--modified', '-z'], options),
      comparison.kind === 'uncommitted' ? listTracked(repository, { kind: 'staged' }, options) : [],
    ]);
    // `--raw` also lists files that were merely touched; `ls-files` compares their content.
    const differing = new Set([...splitRecords(edited.stdout), ...staged.map(({ path }) => path)]);
    const isChanged = ({ path, status, newMode }: ChangedFile) =>
      status !== 'modified' || newMode === submoduleMode || differing.has(path);
    return [...files.filter(isChanged), ...untracked];
  },
);

/** Lines added and removed in each tracked file, by its new path. */
export const countChangedLines = withLibraryFallback(
  'countChangedLines',
  async (repository, comparison, { paths = [], signal } = {}) => {
    const settings = await readCachedConfig(repository);
    const flags = [...listingFlags(repository, settings), ...algorithmFlags(settings), '--numstat', '-z'];
    const args = await diffArgs(repository, comparison, flags);
    return parseNumstat(
      splitRecords((await readGit(repository, args, { paths, signal, config: withoutHugeFiles })).stdout),
    );
  },
);

export async function patchFlags(repository: Repository, { context, ignoreWhitespace }: PatchOptions) {
  const settings = await readCachedConfig(repository);
  return [
    '--patch',
    '--full-index',
    '--no-color',
    ...algorithmFlags(settings),
    ...contextFlags(settings, context),
    ...(ignoreWhitespace ? ['-w'] : []),
  ];
}

async function streamPatch(
  repository: Repository,
  comparison: Comparison,
  file: PatchedFile,
  options: PatchOptions,
  config: Record<string, string>,
) {
  const { signal } = options;
  const flags = await patchFlags(repository, options);
  if (file.status === 'untracked') {
    // A lone dash would be standard input. Any other name stays as it is, so that its attributes are found.
    const name = file.path === '-' ? './-' : file.path;
    const args = ['diff', '--no-index', '-O/dev/null', ...noPrograms, ...flags, '--', '/dev/null', name];
    return streamGit(repository, args, { signal, config, expect: [1] });
  }
  const args = await diffArgs(repository, comparison, [file.status === 'copied' ? '-C' : '-M', ...flags]);
  return streamGit(repository, args, { signal, config, paths: [...new Set([file.oldPath, file.path])] });
}

function parseFilePatch({ path, status }: PatchedFile, chunks: Buffer[]): Patch {
  // A path also matches the files in a folder that took its place.
  return parsePatch(Buffer.concat(chunks), status === 'untracked' ? undefined : path);
}

/** One file's hunks. The new side of a working file is as Git would store it, with its line ends converted. */
export async function readPatch(
  repository: Repository,
  comparison: Comparison,
  file: PatchedFile,
  options: PatchOptions = {},
): Promise<Patch> {
  const { truncated: _, ...patch } = await readPatchWithin(repository, comparison, file, options);
  return patch;
}

/** As `readPatch`, but Git is stopped once it passes a limit, even in the middle of a line. */
export const readPatchWithin = withLibraryFallback(
  'readPatchWithin',
  async (repository, comparison, file, limited) => {
    const { fileBytes, outputBytes = Infinity, outputLines = Infinity, ...options } = limited;
    const config: Record<string, string> = fileBytes ? { 'core.bigFileThreshold': String(fileBytes) } : {};
    const chunks: Buffer[] = [];
    let [bytes, lines] = [0, 0];
    for await (const chunk of await streamPatch(repository, comparison, file, options, config)) {
      if (bytes > outputBytes || lines > outputLines)
        return { ...parseFilePatch(file, chunks), truncated: true };
      chunks.push(chunk);
      bytes += chunk.length;
      for (let at = chunk.indexOf(0x0a); at >= 0; at = chunk.indexOf(0x0a, at + 1)) lines++;
    }
    return { ...parseFilePatch(file, chunks), truncated: false };
  },
);
