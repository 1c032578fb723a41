import { z } from 'zod';
import { changeKindSchema, commitSchema } from './git';
import { messageSchema } from './message';

const encodingSchema = z.string().describe('Such as utf-8, utf-16le, gbk, shift_jis or windows-1252');
export type Encoding = z.infer<typeof encodingSchema>;

/**
 * The encodings that can replace a guess. Each keeps ASCII as it is, so that no choice can show a secret in a form
 * that masking does not know.
 */
export const legacyEncodings = [
  'windows-1252',
  'windows-1250',
  'windows-1251',
  'windows-1253',
  'windows-1254',
  'windows-1255',
  'windows-1256',
  'windows-1257',
  'windows-1258',
  'windows-874',
  'iso-8859-2',
  'iso-8859-15',
  'koi8-r',
  'gbk',
  'big5',
  'shift_jis',
  'euc-jp',
  'euc-kr',
] as const;
export const encodingChoiceSchema = z.object({ path: z.string().min(1), encoding: z.enum(legacyEncodings) });
export type EncodingChoice = z.infer<typeof encodingChoiceSchema>;

export const guessedSchema = z.literal(true).optional().describe("The file's encoding is a guess");

/** The size of a page of text or of a diff, as JSON. It leaves room below the limits of MCP clients. */
export const mostResultCharacters = 38_000;

export const nextSkipSchema = z.number().nullable().describe('Pass as skip for more; null on the last page');

export const imageSchema = z.object({ mediaType: z.string(), data: z.string().describe('base64') });

export const readFileResultSchema = z.object({
  path: z.string(),
  text: z.string().describe('With its own line ends, and no line numbers'),
  startLine: z.number(),
  endLine: z.number(),
  totalLines: z.number(),
  sha256: z.string(),
  encoding: encodingSchema,
  encodingUnsure: z.boolean().describe('The encoding is a guess'),
  truncated: z.boolean().describe('Less came back than was asked for'),
  nextLine: z.number().nullable().describe('Pass as startLine for more; null on the last page'),
  nextColumn: z.number().nullable().describe('Within an overlong line: pass as startColumn'),
  citation: z.string().nullable().describe('null for an empty file or a picture'),
  image: imageSchema.optional(),
});
export type ReadFileResult = z.infer<typeof readFileResultSchema>;

const skippedFileSchema = z.object({
  path: z.string(),
  reason: z.string().describe("excluded, limit, or the code of read_file's refusal"),
  message: messageSchema,
});
export type SkippedFile = z.infer<typeof skippedFileSchema>;

export const readManyResultSchema = z.object({
  files: z.array(readFileResultSchema.omit({ image: true })),
  skipped: z.array(skippedFileSchema).describe('The first 100'),
  moreSkipped: z.record(z.string(), z.number()).describe('How many more were skipped, by reason'),
});
export type ReadManyResult = z.infer<typeof readManyResultSchema>;

const changedFileSchema = z.object({
  path: z.string(),
  oldPath: z.string().optional().describe('Before a rename'),
  status: changeKindSchema,
});

export const commitResultSchema = commitSchema.extend({
  message: z.string(),
  messageTruncated: z.boolean(),
  committer: z.string(),
  committerDate: z.string(),
  files: z.array(changedFileSchema).describe('Compared with the first parent'),
  totalFiles: z.number(),
  nextSkip: nextSkipSchema,
  historyCut: messageSchema
    .optional()
    .describe('A shallow clone ends here, so the changed files are not known'),
});
export type CommitResult = z.infer<typeof commitResultSchema>;

const diffHunkSchema = z.object({
  id: z.string().describe('For a commit plan. The parts of a long hunk share one'),
  heading: z.string().describe('The function or class around the first change, or empty'),
  text: z.string().describe('Unified diff, from its @@ line'),
  additions: z.number(),
  deletions: z.number(),
  truncated: z.literal(true).optional().describe('An overlong line was cut; read_file has all of it'),
  citation: z.string().nullable().describe('The new side; null where it has no lines'),
  oldCitation: z.string().nullable().describe('The old side; null where it has no lines'),
});
export type DiffHunk = z.infer<typeof diffHunkSchema>;

const diffFileSchema = changedFileSchema.extend({
  additions: z.number(),
  deletions: z.number(),
  hunks: z.array(diffHunkSchema),
  note: messageSchema.optional().describe('What hunks do not show, such as a change of mode'),
  encodingUnsure: guessedSchema,
});
export type DiffFile = z.infer<typeof diffFileSchema>;

export const withheldFileSchema = z.object({
  path: z.string(),
  reason: z.enum(['secret', 'denied', 'ignored', 'binary', 'too_large', 'unavailable']),
});
export type WithheldFile = z.infer<typeof withheldFileSchema>;

export const diffResultSchema = z.object({
  files: z.array(diffFileSchema).describe('A long file goes on in the next page'),
  withheld: z.array(withheldFileSchema).describe('Changed, but their content is not shown'),
  totalFiles: z.number(),
  nextSkip: nextSkipSchema,
});
export type DiffResult = z.infer<typeof diffResultSchema>;

const searchMatchSchema = z.object({
  path: z.string(),
  line: z.number(),
  snippet: z.string(),
  sha256: z.string(),
  citation: z.string(),
  encodingUnsure: guessedSchema,
});
export type SearchMatch = z.infer<typeof searchMatchSchema>;

export const searchResultSchema = z.object({
  matches: z.array(searchMatchSchema),
  nextSkip: nextSkipSchema,
  scanLimited: z.boolean().describe('Time ran out; narrow the search with directory'),
  unsearched: z.array(withheldFileSchema).describe('Files over 32 MB, or that could not be read'),
});
export type SearchResult = z.infer<typeof searchResultSchema>;
