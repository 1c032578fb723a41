import type { AssistantAnswer } from '../answer';
import { withPlainCitations } from '../citations';

/** A description as a forge's form takes it. Words that a model wrote before its heading are not part of it. */
export function pullRequestIn({ text, citations }: Pick<AssistantAnswer, 'text' | 'citations'>) {
  const lines = withPlainCitations(text, citations).trim().split('\n');
  const heading = lines.findIndex((line) => /^#{1,3} /.test(line));
  const isTitle = heading >= 0 && (heading === 0 || lines[heading]?.startsWith('# '));
  const [first = '', ...rest] = lines.slice(isTitle ? heading : 0);
  return {
    title: first
      .replace(/^#+ +|^\*\*|\*\*$/g, '')
      .replace(/\\(\W|_)/g, '$1')
      .trim(),
    body: rest.join('\n').trim(),
  };
}
