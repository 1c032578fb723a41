import { z } from 'zod';
import { parseCitation } from '../../core/schemas/citation';
import type { AccessedPath } from '../../core/schemas/mcp';
import { cutAt } from '../../core/schemas/text';
import type { ToolOutcome } from '../../core/schemas/tool';

const longestPath = 500;
const pathArguments = new Set(['path', 'paths', 'directory', 'pattern', 'renameTo']);
const leftOutFields = new Set(['withheld', 'skipped']);
const blameSchema = z.object({ path: z.string(), lines: z.array(z.object({ line: z.int() })) });
const imageSchema = z.object({ path: z.string(), image: z.object({}) });

/** Each string in a value, with the names of the fields that lead to it, innermost first. */
function* stringsIn(value: unknown, fields: string[] = []): Generator<[text: string, fields: string[]]> {
  if (typeof value === 'string') yield [value, fields];
  else if (Array.isArray(value)) for (const item of value) yield* stringsIn(item, fields);
  else if (typeof value === 'object' && value !== null)
    for (const [field, part] of Object.entries(value)) yield* stringsIn(part, [field, ...fields]);
}

function* placesInResult(outcome: ToolOutcome): Generator<AccessedPath> {
  for (const [text, [field = '', parent = '']] of stringsIn(outcome)) {
    if (field === 'path' && leftOutFields.has(parent)) yield { path: text, access: 'withheld' };
    const citation = /citation$/i.test(field) && parseCitation(text);
    if (!citation) continue;
    const { path, startLine, endLine, rev } = citation;
    yield { path, lines: [startLine, endLine], ...(rev && { rev }), access: 'read' };
  }
  // These two have no citation.
  const blame = blameSchema.safeParse(outcome).data;
  const [first, last] = [blame?.lines[0], blame?.lines.at(-1)];
  if (blame && first && last) yield { path: blame.path, lines: [first.line, last.line], access: 'read' };
  const image = imageSchema.safeParse(outcome).data;
  if (image) yield { path: image.path, access: 'read' };
}

/** The paths that a call named, and the lines that it was given. */
export function placesOf(args: object, outcome: ToolOutcome): AccessedPath[] {
  const found = [...placesInResult(outcome)];
  const paths = new Set(found.map(({ path }) => path));
  const named = stringsIn(args)
    .filter(([path, [field = '']]) => pathArguments.has(field) && path !== '' && !paths.has(path))
    .map(([path]): AccessedPath => ({ path: cutAt(path, longestPath), access: 'named' }));
  return [...new Map([...found, ...named].map((place) => [JSON.stringify(place), place])).values()];
}
