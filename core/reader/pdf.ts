import { Worker } from 'node:worker_threads';
import { hasCode } from '../schemas/refusal';
import { sha256Of } from './file-bytes';
import type { PdfFailure, PdfJob, PdfReply } from './pdf-worker';

export type PdfText = { text: string } | { failure: PdfFailure | 'scanned' | 'font_tables' };

const most = { milliseconds: 30_000, megabytes: 512, characters: 4_000_000 };
const memoryCheckMs = 100;

/** A cache, since a model reads a long document a page at a time, and each citation of it is checked. */
const known = new Map<string, PdfText>();
const keptDocuments = 4;

export function isPdf(bytes: Buffer): boolean {
  return /^(?:\xEF\xBB\xBF)?\s*%PDF-\d/.test(bytes.toString('latin1', 0, 64));
}

/** A few kilobytes of PDF can inflate to gigabytes, so it is parsed on a thread that can be ended. */
async function extract(bytes: Buffer, signal?: AbortSignal): Promise<PdfReply> {
  signal?.throwIfAborted();
  const here = import.meta.url;
  const worker = new Worker(new URL(here.endsWith('.ts') ? 'pdf-worker.ts' : 'pdf-worker.js', here), {
    workerData: { bytes: new Uint8Array(bytes), maxCharacters: most.characters } satisfies PdfJob,
    resourceLimits: { maxOldGenerationSizeMb: most.megabytes },
    // Standard output may be an MCP connection.
    stdout: true,
    stderr: true,
  });
  const { promise, resolve, reject } = Promise.withResolvers<PdfReply>();
  const giveUp = () => resolve({ failure: 'too_much' });
  const cancel = () => reject(signal?.reason);
  worker.on('message', resolve);
  worker.on('error', (error) => (hasCode(error, 'ERR_WORKER_OUT_OF_MEMORY') ? giveUp() : reject(error)));
  worker.on('exit', () => resolve({ failure: 'damaged' }));
  signal?.addEventListener('abort', cancel);
  const deadline = setTimeout(giveUp, most.milliseconds);
  // `resourceLimits` does not count buffers.
  const watch = setInterval(async () => {
    const heap = await worker.getHeapStatistics().catch(() => null);
    if (heap && heap.external_memory > most.megabytes * 1024 ** 2) giveUp();
  }, memoryCheckMs);
  return promise.finally(() => {
    clearTimeout(deadline);
    clearInterval(watch);
    signal?.removeEventListener('abort', cancel);
    return worker.terminate();
  });
}

function toText(reply: PdfReply): PdfText {
  if ('failure' in reply) return reply;
  const { pages, lacksFontTables } = reply;
  if (!pages.some((page) => page?.trim())) return { failure: lacksFontTables ? 'font_tables' : 'scanned' };
  const sections = pages.map((page, index) => {
    const body = page?.replaceAll('\0', '').trimEnd();
    const note = page === null ? ' is damaged' : body ? '' : ' has no text';
    return `--- Page ${index + 1} of ${pages.length}${note} ---\n${body ? `${body}\n` : ''}`;
  });
  const warning = lacksFontTables ? '--- Text in some East Asian fonts is left out ---\n' : '';
  return { text: warning + sections.join('') };
}

/** A PDF's text, with a line that names each page. */
export async function readPdf(bytes: Buffer, signal?: AbortSignal): Promise<PdfText> {
  const key = sha256Of(bytes);
  const read = known.get(key) ?? toText(await extract(bytes, signal));
  if (known.size >= keptDocuments) known.clear();
  if ('text' in read) known.set(key, read);
  return read;
}
