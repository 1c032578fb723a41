import iconv from 'iconv-lite';
import { type Message, msg } from '../schemas/message';
import type { Encoding } from '../schemas/reading';
import { Refusal } from '../schemas/refusal';
import { decodeAs } from './decode';

/** The offset of a position that lies inside a character. */
export const notABoundary = -1;

const singleByte = /\p{ASCII}+|./gsu;
const doubleByte = /\p{ASCII}+|[\x81-\xFE][\x40-\x7E\x80-\xFE]|./gsu;

/** For each encoding, matches a run of ASCII or one other character, in bytes that were read as Latin-1. */
const characters: Partial<Record<Encoding, RegExp>> = {
  'utf-8': /\p{ASCII}+|[\xC2-\xDF][\x80-\xBF]|[\xE0-\xEF][\x80-\xBF]{2}|[\xF0-\xF4][\x80-\xBF]{3}|./gsu,
  gbk: /\p{ASCII}+|[\x81-\xFE](?:\d[\x81-\xFE]\d|[\x40-\x7E\x80-\xFE])|./gsu,
  shift_jis: /\p{ASCII}+|[\x81-\x9F\xE0-\xFC][\x40-\x7E\x80-\xFC]|./gsu,
  big5: doubleByte,
  'euc-kr': doubleByte,
  'euc-jp': /\p{ASCII}+|\x8F[\xA1-\xFE]{2}|[\x8E\xA1-\xFE][\xA1-\xFE]|./gsu,
};

/** Checks whether a file in this encoding can be edited, and not only read. */
export function canEditIn(encoding: Encoding): boolean {
  return encoding in characters || /^(?:windows-|iso-8859-|koi8-|ibm|cp\d{3}$|macintosh)/.test(encoding);
}

function decodeUtf16(bytes: Buffer, encoding: Encoding) {
  const text = decodeAs(bytes, encoding);
  const offsets = Int32Array.from({ length: text.length + 1 }, (_, index) => 2 + index * 2);
  for (const { index } of text.matchAll(/[\u{10000}-\u{10FFFF}]/gu)) offsets[index + 1] = notABoundary;
  offsets[text.length] = bytes.length;
  return { text, offsets };
}

/** Decodes bytes, and returns the text with the byte offset at which each character begins. */
export function decodeInPlace(bytes: Buffer, encoding: Encoding): { text: string; offsets: Int32Array } {
  if (encoding.startsWith('utf-16')) return decodeUtf16(bytes, encoding);
  const pattern = characters[encoding] ?? singleByte;
  const start = encoding === 'utf-8' && bytes.toString('hex', 0, 3) === 'efbbbf' ? 3 : 0;
  const offsets = new Int32Array(bytes.length + 1).fill(notABoundary);
  const known = new Map<string, string>();
  let text = '';
  for (const { 0: raw, index } of bytes.toString('latin1', start).matchAll(pattern)) {
    if (raw.charCodeAt(0) < 0x80) {
      for (let at = 0; at < raw.length; at++) offsets[text.length + at] = start + index + at;
      text += raw;
      continue;
    }
    const character = known.get(raw) ?? (decodeAs(Buffer.from(raw, 'latin1'), encoding) || '\uFEFF');
    known.set(raw, character);
    offsets[text.length] = start + index;
    text += character;
  }
  offsets[text.length] = bytes.length;
  return { text, offsets };
}

/** Encodes new text for a file, or refuses and names a character that its encoding lacks. */
export function encodeFor(path: string, encoding: Encoding, text: string, nextStep: Message): Buffer {
  const encode = (part: string) => iconv.encode(part, encoding);
  // The space is added because a decoder drops a leading byte order mark.
  const fits = (part: string) => decodeAs(encode(` ${part}`), encoding) === ` ${part}`;
  if (fits(text)) return encode(text);
  const character = JSON.stringify([...text].find((one) => !fits(one)));
  throw new Refusal(
    'invalid_argument',
    msg`${path} is in ${encoding}, which cannot hold ${character}.`,
    nextStep,
  );
}
