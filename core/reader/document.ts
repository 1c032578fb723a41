import { msg } from '../schemas/message';
import type { Encoding } from '../schemas/reading';
import { Refusal } from '../schemas/refusal';
import { type DecodedText, decode } from './decode';
import { isPdf, type PdfText, readPdf } from './pdf';

/** Models take a picture of up to 5 MB once it is in base64. */
export const maxImageBytes = 3_750_000;

const imageSignatures = {
  'image/png': /^89504e470d0a1a0a.{8}49484452/,
  'image/jpeg': /^ffd8ff/,
  'image/gif': /^474946383[79]61/,
  'image/webp': /^52494646.{8}57454250/,
};

/** Detects a picture's type from its bytes, since a model's endpoint refuses one whose stated type is wrong. */
export function pictureTypeOf(bytes: Buffer): string | undefined {
  const start = bytes.toString('hex', 0, 16);
  return Object.entries(imageSignatures).find(([, signature]) => signature.test(start))?.[0];
}

/** The text whose lines a citation counts: a PDF's extracted text, or else the file's own. */
export async function decodeDocument(
  bytes: Buffer,
  signal?: AbortSignal,
  declared?: Encoding,
): Promise<DecodedText | null> {
  if (!isPdf(bytes)) return decode(bytes, declared);
  const read = await readPdf(bytes, signal);
  return 'text' in read ? { text: read.text, encoding: 'utf-8', unsure: false } : null;
}

export function pdfRefusal(path: string, failure: Extract<PdfText, { failure: string }>['failure']): Refusal {
  const saveAsText = msg`Save its text from a PDF viewer, and read that.`;
  switch (failure) {
    case 'scanned':
      return new Refusal(
        'binary',
        msg`${path} holds no text. Its pages are blank, or pictures such as a scan makes.`,
        msg`Run text recognition (OCR) on it, or save a page as a PNG and read that.`,
      );
    case 'encrypted':
      return new Refusal(
        'binary',
        msg`${path} is encrypted with a password.`,
        msg`Save a copy without the password, and read that.`,
      );
    case 'damaged':
      return new Refusal(
        'binary',
        msg`${path} is damaged, or is not a PDF.`,
        msg`Open it in a program made for it. get_history shows when it changed.`,
      );
    case 'font_tables':
      return new Refusal(
        'binary',
        msg`${path} uses East Asian fonts whose character tables it does not hold.`,
        saveAsText,
      );
    case 'too_much':
      return new Refusal(
        'too_large',
        msg`${path} has over 4 million characters, or needs over 30 seconds or 512 MB to read.`,
        saveAsText,
      );
  }
}
