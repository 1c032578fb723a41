import { createHash, type Hash } from 'node:crypto';
import { splitStreamAfter, streamRecords, toInputLines } from '../formats/records';
import type { Repository } from '../repository';
import { type GitOptions, streamGit } from '../run';

/** The change between two commits, written as `<newer id> <older id>`, which is how `git diff-tree` takes it. */
export type Span = `${string} ${string}`;

/** The files that a change touches, each with the mode and object id that it leaves. */
export type Outcome = ReadonlyMap<string, string>;

/** `--always` gives each span a heading, even if it changes nothing. */
const diffArgs = ['diff-tree', '--stdin', '--always', '-r', '--no-renames', '--ignore-submodules=none'];

/** Reads the outcome of each span in one run of Git. It needs no file's content. */
export async function readOutcomes(
  repository: Repository,
  spans: readonly Span[],
  options: GitOptions,
): Promise<Outcome[]> {
  const output = streamGit(repository, [...diffArgs, '--raw', '-z', '--no-abbrev'], {
    ...options,
    input: toInputLines(spans),
  });
  const outcomes: Map<string, string>[] = [];
  let entry: string | null = null;
  for await (const records of streamRecords(output)) {
    for (const record of records) {
      if (entry !== null) {
        outcomes.at(-1)?.set(record, entry);
        entry = null;
      } else if (record.startsWith(':')) {
        const [, mode, , id] = record.split(' ');
        entry = `${mode} ${id}`;
      } else {
        outcomes.push(new Map());
      }
    }
  }
  return outcomes;
}

/** Hashes the lines that each span adds and removes, wherever in their files they are, in one run of Git. */
export async function readPatchHashes(
  repository: Repository,
  spans: readonly Span[],
  options: GitOptions,
): Promise<string[]> {
  const output = streamGit(repository, [...diffArgs, '--unified=0', '--no-ext-diff', '--no-textconv'], {
    ...options,
    input: toInputLines(spans),
    config: { 'core.bigFileThreshold': '2m' },
  });
  const hashes: Hash[] = [];
  for await (const piece of splitStreamAfter(0x0a, output)) {
    for (const line of piece.toString('latin1').split('\n')) {
      if (/^[+-]/.test(line)) hashes.at(-1)?.update(`${line}\n`, 'latin1');
      else if (/^[0-9a-f]{40,}$/.test(line)) hashes.push(createHash('sha1'));
    }
  }
  return hashes.map((hash) => hash.digest('base64'));
}
