import { globSync, readFileSync } from 'node:fs';
import { parseSync } from 'vite';

function* templatesIn(node: unknown): Generator<string> {
  if (typeof node !== 'object' || node === null) return;
  if (node.type === 'TaggedTemplateExpression' && node.tag.name === 'msg') {
    yield node.quasi.quasis
      .map(({ value }, index) => (index > 0 ? `{${index - 1}}` : '') + value.cooked)
      .join('');
  }
  for (const child of Object.values(node)) yield* templatesIn(child);
}

/** Every sentence tagged `msg` in the source, as `{0} does not exist.`, with the first file that has it. */
export function messageTemplates(patterns: string[]) {
  const templates = new Map<string, string>();
  for (const path of globSync(patterns)
    .filter((name) => !name.endsWith('.test.ts'))
    .sort()) {
    for (const template of templatesIn(parseSync(path, readFileSync(path, 'utf8')).program)) {
      if (!templates.has(template)) templates.set(template, path);
    }
  }
  return templates;
}
