import { isAscii, isUtf8 } from 'node:buffer';
import { analyse } from 'chardet';
import type { Encoding } from '../schemas/reading';

export interface DetectedEncoding {
  encoding: Encoding;
  /** The encoding is a guess: nothing declares it, and the bytes are not valid UTF-8. */
  unsure: boolean;
}

export interface DecodedText extends DetectedEncoding {
  /** Without a byte order mark. */
  text: string;
}

const sampleBytes = 16_384;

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

function webNameOf(name: string): Encoding {
  return webNames[name.toLowerCase()] ?? new TextDecoder(name).encoding;
}

/** Makes an encoding that Git names ready for `decodeAs`, and returns our name for it, if it is known. */
export async function loadEncoding(gitName: string | undefined): Promise<Encoding | undefined> {
  if (!gitName) return undefined;
  const name = gitName.toLowerCase().replace(/-bom$/, '');
  try {
    return webNameOf(name);
  } catch {
    const iconv = (await import('iconv-lite')).default;
    if (!iconv.encodingExists(name)) return undefined;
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

/** Asks chardet about the lines that are not ASCII. The rest would only make every source file look like English. */
function guessEncoding(bytes: Buffer): Encoding {
  const lines = bytes.toString('latin1').match(/^.*[\x80-\xFF].*$/gm) ?? [];
  const matches = analyse(Buffer.from(lines.join('\n').slice(0, sampleBytes), 'latin1'));
  // These would not keep ASCII as it is, on which masking, searching and editing rely.
  return webNameOf(matches.find(({ name }) => !/2022|UTF-16|UTF-32/.test(name))?.name ?? 'utf-8');
}

/**
 * A file's encoding, or `null` for a binary file. It is the `declared` one if the bytes can be in it, then that of a
 * byte order mark, then UTF-8, and otherwise a guess.
 */
export function detectEncoding(bytes: Buffer, declared?: Encoding): DetectedEncoding | null {
  const mark = bytes.toString('hex', 0, 2);
  const hasUtf16Mark = mark === 'fffe' || mark === 'feff';
  // The name UTF-16 leaves the byte order open, so a byte order mark takes precedence.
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
  if (isUtf8(bytes)) return { encoding: 'utf-8', unsure: false };
  const hasUtf8Mark = bytes.toString('hex', 0, 3) === 'efbbbf';
  return { encoding: hasUtf8Mark ? 'utf-8' : guessEncoding(bytes), unsure: true };
}

/** A file's text, or `null` for a binary file. */
export function decode(bytes: Buffer, declared?: Encoding): DecodedText | null {
  const detected = detectEncoding(bytes, declared);
  return detected && { ...detected, text: decodeAs(bytes, detected.encoding) };
}

/** Splits a text into lines as Git counts them, each with its line end. */
export function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}
