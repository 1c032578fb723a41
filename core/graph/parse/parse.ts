import { decode } from '../../reader/decode';
import { sha256Of } from '../../reader/file-bytes';
import { findMisreadLines } from '../../reader/masking/masked-file';
import { maskSpans } from '../../reader/masking/masking';
import type { Language } from '../language';
import { extractFacts } from './extract';
import { type FileType, fileTypeOf } from './file-type';
import { packFacts } from './packed-facts';
import { type ParsedFile, skippedFile } from './parsed';
import { summarizeFacts, withoutLocals } from './summarize';
import { surfaceOf } from './surface';

const minified = { fromLength: 3000, meanLineLength: 300 };

function isMinified(text: string): boolean {
  return text.length > minified.fromLength && text.length / text.split('\n').length > minified.meanLineLength;
}

async function parse(fileType: FileType, bytes: Buffer, ownName?: string): Promise<ParsedFile> {
  const sha256 = sha256Of(bytes);
  const decoded = decode(bytes);
  if (!decoded) return skippedFile('unparsable', sha256);
  const misread = decoded.unsure ? findMisreadLines(decoded.text, 'code', bytes) : [];
  const text = maskSpans(decoded.text, misread);
  const canRead = fileType.language.canRead?.(text);
  if (canRead === undefined && isMinified(text)) return skippedFile('minified', sha256);
  const extracted = canRead === false ? undefined : await extractFacts(fileType, text);
  if (!extracted) return skippedFile('unparsable', sha256);
  const { builder, hasErrors } = extracted;
  if (ownName) Object.assign(builder.symbolAt(0), { name: ownName, signature: `<${ownName}>` });
  const facts = { ...builder.facts, uses: withoutLocals(builder.facts) };
  const summary = summarizeFacts(facts, sha256);
  return {
    summary: {
      ...summary,
      surface: surfaceOf(facts, [hasErrors, summary.aliases]),
      ...(hasErrors && { hasErrors }),
      ...((builder.hasSecrets || misread.length > 0) && { hasSecrets: true }),
    },
    packed: packFacts(facts),
  };
}

export async function parseFile(path: string, bytes: Buffer): Promise<ParsedFile> {
  const fileType = fileTypeOf(path);
  return fileType ? parse(fileType, bytes, fileType.language.nameOfFile?.(path)) : skippedFile('unparsable');
}

export function parseStubs(language: Language): Promise<ParsedFile> {
  return parse(
    { language, grammar: Object.values(language.grammars)[0] ?? '' },
    Buffer.from(language.stubs ?? ''),
  );
}
