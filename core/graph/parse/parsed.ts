import { inflateSync } from 'node:zlib';
import { FactBuilder } from '../fact-builder';
import type { FileFacts } from '../facts';
import type { SkipReason } from '../graph';

/** The names and counts of a file, which are enough to tell whether a query needs its facts. */
export interface FileSummary {
  sha256: string;
  skipped?: SkipReason;
  /** The file was parsed, but part of it has syntax errors. */
  hasErrors?: boolean;
  hasSecrets?: boolean;
  symbolCount: number;
  routeCount: number;
  declared: string[];
  mentioned: string[];
  /** Each name that the file also refers to by another name. */
  aliases: [original: string, alias: string][];
  namespaces: string[];
  /** The types that the file adds members to. */
  extended: string[];
  /** The types and tokens that the file has a provider for. */
  provided?: string[];
}

/** The stored result of parsing one file: its summary and its compressed facts. */
export interface ParsedFile {
  summary: FileSummary;
  /** The compressed facts. This is emptied once `factsOf` has unpacked them. */
  packed: Uint8Array;
}

const noBytes = new Uint8Array();

export function skippedFile(skipped: SkipReason, sha256 = ''): ParsedFile {
  const lists = { declared: [], mentioned: [], aliases: [], namespaces: [], extended: [] };
  return { summary: { sha256, skipped, symbolCount: 0, routeCount: 0, ...lists }, packed: noBytes };
}

const unpacked = new WeakMap<ParsedFile, FileFacts>();

/** Returns a file's facts, unpacking them on first use. */
export function factsOf(parsed: ParsedFile): FileFacts {
  if (parsed.summary.skipped) return new FactBuilder('').facts;
  const known = unpacked.get(parsed);
  if (known) return known;
  const facts: FileFacts = JSON.parse(inflateSync(parsed.packed).toString());
  unpacked.set(parsed, facts);
  parsed.packed = noBytes;
  return facts;
}
