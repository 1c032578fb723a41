import { parentPort, workerData } from 'node:worker_threads';
import { extractText, getDocumentProxy } from 'unpdf';

export interface PdfJob {
  bytes: Uint8Array;
  maxCharacters: number;
}

export type PdfFailure = 'encrypted' | 'damaged' | 'too_much';

/** A page that cannot be parsed is `null`. */
export type PdfReply = { pages: (string | null)[]; lacksFontTables: boolean } | { failure: PdfFailure };

let lacksFontTables = false;

/** PDF.js asks this for the tables that some East Asian fonts leave out of the file. None is bundled. */
class NoOutsideData {
  async fetch({ kind }: { kind: string }): Promise<never> {
    lacksFontTables ||= kind === 'cMapUrl';
    throw new Error(kind);
  }
}

async function extract({ bytes, maxCharacters }: PdfJob): Promise<PdfReply> {
  const options = { verbosity: 0, useWorkerFetch: false, BinaryDataFactory: NoOutsideData };
  const pdf = await getDocumentProxy(bytes, options);
  const pages: (string | null)[] = [];
  let characters = 0;
  for (let number = 1; number <= pdf.numPages; number++) {
    const page = await extractText(pdf, { pages: [number] }).then(
      ({ text }) => text.join(''),
      () => null,
    );
    pages.push(page);
    characters += page?.length ?? 0;
    if (characters > maxCharacters) return { failure: 'too_much' };
  }
  return pages.every((page) => page === null) ? { failure: 'damaged' } : { pages, lacksFontTables };
}

parentPort?.postMessage(
  await extract(workerData).catch(
    (error): PdfReply => ({ failure: error?.name === 'PasswordException' ? 'encrypted' : 'damaged' }),
  ),
);
