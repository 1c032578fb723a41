/*
 * A working tree's records form a chain. The latest state is stored whole, and each record holds only the parts in
 * which it differs from the next, so a record costs what changed and not what was there. It retains the content that
 * those parts name, and the latest state retains the rest.
 */

import { z } from 'zod';
import { workPathSchema } from '../../git/files/work-paths';
import type { Repository } from '../../git/repository';
import { objectIdSchema } from '../../schemas/git';
import { query, queryColumn, readMetadata, writeMetadata } from '../database';
import { damagedSnapshot, deleteEntry, type Entry, readEntry, recordsPrefix, writeEntry } from '../entries';
import { idsInName, listRetained, retainEach } from '../retained-files';
import { fromJson, storedFiles, storeIdSchema, toJson } from '../store';
import { mapOf } from '../stored-state';
import { contentIn, fromParts, type Parts, partsSchema, type RecordedState } from './state';

const latestSchema = z.object({
  id: storeIdSchema,
  parts: partsSchema,
  /** The stamp of each file that had settled when it was read. Such a file is not read again. */
  stamps: mapOf(z.string(), z.string()).default(new Map()),
  /** For each file, the version against which its older ones are compressed. */
  bases: mapOf(z.string(), objectIdSchema).default(new Map()),
  /** The files that are as a stopped merge, rebase or pick wrote them, and so hold nobody's work. */
  writtenByGit: z.array(z.string()).default([]),
  /** The newest lines of HEAD's reflog. */
  reflog: z.array(z.string()).default([]),
  /** The stamps of the index, HEAD and that reflog. While they stay the same, the reflog is not read again. */
  gitStamp: z.string().optional(),
  /** The latest few records that tell of a loss which has not been made good, newest first. */
  recentLosses: z.array(storeIdSchema).default([]),
  /** A hash of the local and remote tips for which commits were last packed. */
  packedTips: z.string().optional(),
  /** Whether some unpushed commits are in no pack. */
  lacksCommits: z.boolean().default(false),
});
/** A working tree's latest recorded state, with what the next record needs to know of it. */
export type Latest = z.infer<typeof latestSchema>;

const lossSchema = z.object({
  files: z.array(workPathSchema),
  /** The content that each of those files had on disk. */
  versions: mapOf(z.string(), objectIdSchema).optional(),
  stashes: z.array(objectIdSchema),
  branches: z.array(z.string()),
  /** The move by which a hard reset took commits off the branch that was checked out. */
  reset: z.object({ name: z.string(), from: objectIdSchema, to: objectIdSchema }).optional(),
});
/** What the record before had, and this one has nowhere. Branches go by their full names. */
export type Loss = z.infer<typeof lossSchema>;

const linkSchema = z.object({ toEarlier: partsSchema, loss: lossSchema.optional() });
/** What is stored for one record. `toEarlier` turns the next record's state into its own. */
type Link = z.infer<typeof linkSchema>;

/** The name under which a working tree's latest state is stored, and retains its files. */
export const latestName = (worktreeKey: string) => recordsPrefix + worktreeKey;

export function readLatest(repository: Repository, worktreeKey: string): Latest | null {
  return fromJson(latestSchema, readMetadata(repository, latestName(worktreeKey)));
}

export function readLink(repository: Repository, id: string): Link | null {
  return fromJson(
    linkSchema,
    query(repository, 'SELECT snapshot FROM records WHERE entry = ?', id)[0]?.snapshot,
  );
}

function writeLink(repository: Repository, id: string, link: Link | null): void {
  query(repository, 'REPLACE INTO records VALUES (?, ?, NULL)', id, link && toJson(link));
}

/** Lists the ids of a working tree's records, newest first. */
export function listRecordIds(repository: Repository, worktreeKey: string): string[] {
  const sql = 'SELECT id FROM entries WHERE plan = ? ORDER BY sequence DESC';
  return queryColumn(repository, sql, latestName(worktreeKey));
}

/**
 * Yields a working tree's records, newest first, back to a sequence number. `parts` is one map that is changed between
 * yields. It ends early at a damaged record, since no older state can be told from there.
 */
export function* walkRecords(repository: Repository, worktreeKey: string, oldest = 0) {
  const name = latestName(worktreeKey);
  // One statement reads both, so that another process cannot add a record in between.
  const rows = query(
    repository,
    `SELECT name AS id, value AS json, 1e18 AS sequence FROM metadata WHERE name = ?1 UNION ALL
     SELECT id, snapshot, sequence FROM entries LEFT JOIN records ON entry = id WHERE plan = ?1 AND sequence >= ?2
     ORDER BY sequence DESC`,
    name,
    oldest,
  );
  const latest = fromJson(latestSchema, rows[0]?.json);
  if (!latest) return;
  for (const { id, json } of rows.slice(1)) {
    const link = fromJson(linkSchema, json);
    if (!link) return;
    for (const [key, value] of link.toEarlier) latest.parts.set(key, value);
    yield { id: String(id), parts: latest.parts };
  }
}

export function readRecordedState(repository: Repository, entry: Entry): RecordedState {
  const found = walkRecords(repository, entry.worktreeKey, entry.sequence).find(({ id }) => id === entry.id);
  const state = found && fromParts(found.parts);
  if (state) return state;
  throw damagedSnapshot(entry);
}

/** Picks the kept files that a record with these parts needs. Any pack may hold one of its commits. */
function namesNeededBy(parts: Parts, available: Iterable<string>): string[] {
  const { files, staged } = contentIn(parts);
  return [...available].flatMap((name) => {
    const { id, base } = idsInName(name);
    if (base) return files.has(id) ? [name, base] : [];
    return name.endsWith('.pack') || files.has(id) || staged.has(id) ? name : [];
  });
}

export interface Addition {
  entry: Entry;
  latest: Latest;
  loss: Loss | undefined;
  /** The kept files that the new state needs. */
  names: readonly string[];
  /** The record before it, with its difference from the new state and the new name of each compressed version. */
  previous: { entry: Entry; toEarlier: Parts; compressed: ReadonlyMap<string, string> } | null;
}

/**
 * Adds a record to its chain. The caller holds the write lock. It returns false if a new file is missing: nothing has
 * retained those yet, so another process may have cleared one away.
 */
export function addRecord(
  repository: Repository,
  { entry, latest, loss, names, previous }: Addition,
): boolean {
  const [held, find] = [
    new Set(listRetained(repository, latestName(entry.worktreeKey))),
    storedFiles(repository, 'kept'),
  ];
  const compressed = previous ? namesNeededBy(previous.toEarlier, previous.compressed.values()) : [];
  if ([...names, ...compressed].some((name) => !held.has(name) && !find(name))) return false;
  const owners = new Map([
    [latestName(entry.worktreeKey), names],
    [entry.id, []],
  ]);
  // If the latest state was damaged, the older records can no longer be read. Their files stay until they expire.
  const cutOff = previous ? undefined : listRecordIds(repository, entry.worktreeKey)[0];
  if (cutOff) owners.set(cutOff, [...held]);
  if (previous) {
    const staying = new Set(names.filter((name) => name.endsWith('.pack')));
    const available = [...held, ...[entry, previous.entry].flatMap(({ id }) => listRetained(repository, id))]
      .filter((name) => !staying.has(name))
      .map((name) => previous.compressed.get(name) ?? name);
    owners.set(previous.entry.id, namesNeededBy(previous.toEarlier, available));
  }
  retainEach(repository, owners, () => {
    if (cutOff) writeLink(repository, cutOff, null);
    if (previous) {
      const { entry: earlier, toEarlier } = previous;
      writeEntry(repository, earlier);
      writeLink(repository, earlier.id, { ...readLink(repository, earlier.id), toEarlier });
    }
    writeEntry(repository, entry);
    writeLink(repository, entry.id, { toEarlier: new Map(), ...(loss && { loss }) });
    writeMetadata(repository, latestName(entry.worktreeKey), toJson(latest));
  });
  return true;
}

/** Removes some records of one chain. Each one that stays takes over the parts of those removed just after it. */
function removeFromChain(repository: Repository, worktreeKey: string, removed: ReadonlySet<string>): void {
  const name = latestName(worktreeKey);
  const owners = new Map<string, readonly string[]>();
  const writes: (() => void)[] = [];
  const ids = listRecordIds(repository, worktreeKey);
  /** What the removed records since the last one that stays have left. `parts` is `null` after a damaged one. */
  let gathered: { parts: Parts | null; names: string[]; isLatest: boolean } | null = null;
  if (removed.has(ids[0] ?? '')) {
    const parts = readLatest(repository, worktreeKey)?.parts ?? null;
    gathered = { parts, names: listRetained(repository, name), isLatest: true };
    owners.set(name, []);
    writes.push(() => query(repository, 'DELETE FROM metadata WHERE name = ?', name));
  }
  for (const id of ids) {
    if (!gathered && !removed.has(id)) continue;
    gathered ??= { parts: new Map(), names: [], isLatest: false };
    const link = readLink(repository, id);
    for (const [key, value] of link?.toEarlier ?? []) gathered.parts?.set(key, value);
    if (!link) gathered.parts = null;
    gathered.names = gathered.names.concat(listRetained(repository, id));
    if (removed.has(id)) {
      owners.set(id, []);
      writes.push(() => deleteEntry(repository, id));
      continue;
    }
    const { parts, names, isLatest } = gathered;
    gathered = null;
    owners.set(id, parts ? namesNeededBy(parts, names) : listRetained(repository, id));
    if (parts && isLatest) {
      owners.set(name, owners.get(id) ?? []).set(id, []);
      const present = [...parts].filter(([, value]) => value !== null);
      writes.push(() => writeMetadata(repository, name, toJson({ id, parts: present })));
    }
    writes.push(() =>
      writeLink(repository, id, parts && { ...link, toEarlier: isLatest ? new Map() : parts }),
    );
  }
  retainEach(repository, owners, () => {
    for (const write of writes) write();
  });
}

/** Deletes records, and the content that only they keep. The caller holds the write lock. */
export function removeRecords(repository: Repository, entries: readonly Entry[]): void {
  for (const [worktreeKey, own] of Map.groupBy(entries, (entry) => entry.worktreeKey))
    removeFromChain(repository, worktreeKey, new Set(own.map(({ id }) => id)));
}

/** Returns a working tree's latest record, or `null` if it has none that can be read. */
export function openLatest(repository: Repository, worktreeKey: string) {
  const latest = readLatest(repository, worktreeKey);
  const [entry, state] = [latest && readEntry(repository, latest.id), latest && fromParts(latest.parts)];
  return latest && entry && state ? { ...latest, entry, state } : null;
}
export type OpenRecord = NonNullable<ReturnType<typeof openLatest>>;
