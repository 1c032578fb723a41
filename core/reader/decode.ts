import { isAscii, isUtf8 } from 'node:buffer';
import { detect } from 'chardet';
import type { Encoding } from '../schemas/reading';

export interface DetectedEncoding {
  encoding: Encoding;
  /** The bytes could as well be in another encoding. */
  unsure: boolean;
}

export interface DecodedText extends DetectedEncoding {
  /** Without a byte order mark. */
  text: string;
}

const sampleBytes = 16_384;

/** Runs of each encoding's everyday characters, in bytes read as Latin-1. */
const everydayRuns = {
  gbk: /(?:[\xA1-\xF7][\xA1-\xFE])+/g,
  shift_jis: /(?:[\x81-\x9F][\x40-\xFC])+/g,
};

const byChardetName: Record<string, Encoding> = {
  GB18030: 'gbk',
  Shift_JIS: 'shift_jis',
  'ISO-8859-1': 'windows-1252',
  'windows-1252': 'windows-1252',
};

/** Names that iconv, and so Git, knows for encodings that `TextDecoder` calls something else. */
const webNames: Record<string, Encoding> = {
  cp932: 'shift_jis',
  cp936: 'gbk',
  gb18030: 'gbk',
  cp949: 'euc-kr',
  cp950: 'big5',
  'latin-1': 'windows-1252',
  utf16: 'utf-16le',
};

/** For the encodings that `TextDecoder` lacks, such as CP437 and UTF-32. */
const otherDecoders = new Map<Encoding, (bytes: Uint8Array) => string>();

/** Makes an encoding that Git names ready for `decodeAs`, and gives our name for it, or `null` if it is unknown. */
export async function loadEncoding(gitName: string): Promise<Encoding | null> {
  const name = gitName.toLowerCase().replace(/-bom$/, '');
  try {
    return webNames[name] ?? new TextDecoder(name).encoding;
  } catch {
    const iconv = (await import('iconv-lite')).default;
    if (!iconv.encodingExists(name)) return null;
    otherDecoders.set(name, (bytes) => iconv.decode(Buffer.from(bytes), name));
    return name;
  }
}

/** UTF-16 without a mark, and ISO-2022 with its escapes, can be valid UTF-8 too. */
export function isPlainUtf8(bytes: Buffer): boolean {
  return isUtf8(bytes) && !bytes.includes(0) && !bytes.includes(0x1b);
}

/** Decodes a whole file or some of its lines, and drops a leading byte order mark. */
export function decodeAs(bytes: Uint8Array, encoding: Encoding): string {
  const other = otherDecoders.get(encoding);
  if (other) return other(bytes);
  return new TextDecoder(encoding === 'gbk' ? 'gb18030' : encoding).decode(bytes);
}

function count(text: string, pattern: RegExp): number {
  return text.match(pattern)?.length ?? 0;
}

/** From the first line that is not plain ASCII, which may come long after a licence header. */
function sampleOf(bytes: Buffer): Buffer {
  const first = bytes.findIndex((byte) => byte > 0x7f);
  const start = Math.max(bytes.lastIndexOf(0x0a, first) + 1, first - 200);
  return bytes.subarray(start, start + sampleBytes);
}

/** The share of the non-ASCII bytes that make everyday characters in this encoding. */
function plausibility(sample: Buffer, encoding: keyof typeof everydayRuns): number {
  const decoded = decodeAs(sample, encoding);
  // The sample's end may cut a character in two.
  const faults = count(sample.length < sampleBytes ? decoded : decoded.slice(0, -1), /\uFFFD/g);
  if (faults * 100 > count(decoded, /\P{ASCII}/gu)) return 0;
  const raw = sample.toString('latin1');
  let covered = 0;
  for (const { 0: run, index } of raw.matchAll(everydayRuns[encoding])) {
    // One pair inside a Latin word is an accent or a curly quote, as in "Größe" or "don’t".
    const inLatinWord = run.length === 2 && /[a-z]/i.test(raw.charAt(index - 1) + raw.charAt(index + 2));
    if (!inLatinWord) covered += count(run, /[\x80-\xFF]/g);
  }
  return covered / count(raw, /[\x80-\xFF]/g);
}

function guessLegacy(sample: Buffer): DetectedEncoding {
  const asUtf8 = sample.toString();
  if (count(asUtf8, /[^\p{ASCII}\uFFFD]/gu) > 3 * count(asUtf8, /\uFFFD/g)) {
    return { encoding: 'utf-8', unsure: true };
  }
  const [chinese, japanese] = [plausibility(sample, 'gbk'), plausibility(sample, 'shift_jis')];
  const eastAsian = chinese >= japanese ? 'gbk' : 'shift_jis';
  const encoding = Math.max(chinese, japanese) >= 0.5 ? eastAsian : 'windows-1252';
  // chardet alone misreads a short text, or code with one comment, so it is only the second opinion.
  return { encoding, unsure: byChardetName[detect(sample) ?? ''] !== encoding };
}

/** How a file's bytes read as text, or `null` for a binary file. `declared` is what `.gitattributes` says. */
export function detectEncoding(bytes: Buffer, declared?: Encoding): DetectedEncoding | null {
  const mark = bytes.toString('hex', 0, 2);
  const hasUtf16Mark = mark === 'fffe' || mark === 'feff';
  // A mark knows the byte order better than the name UTF-16 does.
  if (declared && !(hasUtf16Mark && declared.startsWith('utf-16'))) {
    const isWide = /^utf-?(?:16|32)/.test(declared);
    const fits = isWide ? !isPlainUtf8(bytes) : !bytes.includes(0) && (isAscii(bytes) || !isUtf8(bytes));
    if (fits) return { encoding: declared, unsure: false };
  }
  if (hasUtf16Mark) {
    const encoding = mark === 'fffe' ? 'utf-16le' : 'utf-16be';
    return decodeAs(bytes.subarray(0, sampleBytes), encoding).includes('\0')
      ? null
      : { encoding, unsure: false };
  }
  if (bytes.includes(0)) return null;
  return isUtf8(bytes) ? { encoding: 'utf-8', unsure: false } : guessLegacy(sampleOf(bytes));
}

/** A file's text, or `null` for a binary file. */
export function decode(bytes: Buffer, declared?: Encoding): DecodedText | null {
  const detected = detectEncoding(bytes, declared);
  return detected && { ...detected, text: decodeAs(bytes, detected.encoding) };
}

/** Lines as Git counts them, each with its line end. */
export function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}
