import { inflateSync } from 'node:zlib';
import { FactBuilder } from '../fact-builder';
import type { Facts } from '../facts';
import type { SkipReason } from '../graph';

/** Enough to tell whether a file bears on a question without unpacking it. */
export interface Summary {
  sha256: string;
  skipped?: SkipReason;
  /** It was read, though a part of it does not parse. */
  hasErrors?: boolean;
  hasSecrets?: boolean;
  symbolCount: number;
  routeCount: number;
  declared: string[];
  mentioned: string[];
  /** Each name that also goes by another here. */
  aliases: [original: string, alias: string][];
  namespaces: string[];
  /** The types that it adds members to. */
  extended: string[];
}

/** What is stored for one content. */
export interface Parsed {
  summary: Summary;
  /** Empty once `factsOf` has unpacked it. */
  packed: Uint8Array;
}

const noBytes = new Uint8Array();

export function skippedFile(skipped: SkipReason, sha256 = ''): Parsed {
  const lists = { declared: [], mentioned: [], aliases: [], namespaces: [], extended: [] };
  return { summary: { sha256, skipped, symbolCount: 0, routeCount: 0, ...lists }, packed: noBytes };
}

const unpacked = new WeakMap<Parsed, Facts>();

export function factsOf(parsed: Parsed): Facts {
  if (parsed.summary.skipped) return new FactBuilder('').facts;
  const known = unpacked.get(parsed);
  if (known) return known;
  const facts: Facts = JSON.parse(inflateSync(parsed.packed).toString());
  unpacked.set(parsed, facts);
  parsed.packed = noBytes;
  return facts;
}
