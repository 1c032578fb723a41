import { EditableText } from '../../core/edits/anchors/editable-text';
import { replaceAnchor } from '../../core/edits/anchors/replace';
import { hasCode } from '../../core/schemas/refusal';
import { type Figure, timeInTurns } from './benchmark';

const megabyte = 2 ** 20;
const factor = 8;

function code(bytes: number): string {
  const line = (number: number) => `  const value${number} = compute(${number});\r\n`;
  return Array.from({ length: bytes / 32 }, (_, number) => line(number))
    .join('')
    .slice(0, bytes);
}

/** A text of that size, and an anchor. In the repetitive ones the anchor grows too, and fails only in its middle. */
const cases: Record<string, (bytes: number) => [text: string, anchor: string]> = {
  exact: (bytes) => [`${code(bytes)}\r\nlast();\r\n`, 'last();'],
  'ignoring indentation and line ends': (bytes) => [
    `${code(bytes)}\r\n\tone();\r\n\ttwo();\r\n`,
    'one();\ntwo();',
  ],
  'no match, with the nearest': (bytes) => [
    code(bytes),
    'const value7 = compute(8);\nconst value8 = compute(9);',
  ],
  'no match in one repeated letter': (bytes) => [
    'a'.repeat(bytes),
    `${'a'.repeat(bytes / 16)}b${'a'.repeat(bytes / 16)}`,
  ],
  'no match in one repeated line': (bytes) => [
    '  a();\n'.repeat(bytes / 8),
    `${'a();\n'.repeat(bytes / 64)}b();`,
  ],
};

function replacing([text, oldString]: [string, string]) {
  const bytes = Buffer.from(text);
  return {
    run() {
      try {
        replaceAnchor(new EditableText('file', bytes, 'utf-8'), { oldString, newString: 'new', expected: 1 });
      } catch (error) {
        if (!hasCode(error, 'anchor_failed')) throw error;
      }
    },
  };
}

/** Linear time gives a ratio of 8 and quadratic time one of 64. It covers decoding, masking and the new bytes. */
export async function* matchingAnchors(): AsyncGenerator<Figure> {
  for (const [name, make] of Object.entries(cases)) {
    const times = await timeInTurns(7, replacing(make(megabyte)), replacing(make(megabyte / factor)));
    yield { name: `Anchor in 1 MB, ${name}`, baseline: 'in 128 KB', limit: 2 * factor, ...times };
  }
}
