import { expect, test } from 'vitest';
import { startConversation } from '../../../testing/assistant';
import { checkCitation } from '../../reader/citations/citations';
import { parseCitation } from '../../schemas/citation';
import { withPlainCitations } from '../citations';

const read = (path: string) => ({ calls: [['read_file', { path }]] as [string, object][] });
const draft = { text: 'It passes src/auth.ts:3, and sells README.md:3.' };

async function answerAfter(
  ...replies: Parameters<Awaited<ReturnType<typeof startConversation>>['model']['will']>
) {
  const { model, ask } = await startConversation();
  model.will(read('src/auth.ts'), draft, ...replies);
  const { text, citations, ...rest } = await ask();
  return { plain: withPlainCitations(text, citations), model, ask, ...rest };
}

test('the model is told what it did not read, and its new answer replaces the draft', async () => {
  const { plain, model, notices } = await answerAfter(
    { text: 'Let me look.', ...read('README.md') },
    { text: 'It sells teapots README.md:3.' },
  );
  expect(model.requests[2].messages.at(-1)?.content).toMatch(
    /verified.\n- "README.md:3": no tool[^\n]*\nRead/,
  );
  expect(plain).toBe('It sells teapots (README.md:3).');
  expect(notices).toEqual([expect.stringContaining('first draft')]);
});

test('there is only one chance', async () => {
  const { plain, model } = await answerAfter(draft);
  expect(plain).toBe('It passes (src/auth.ts:3), and sells (?README.md:3).');
  expect(model.requests).toHaveLength(3);
});

test('a mere remark does not cost the answer', async () => {
  const { plain } = await answerAfter(read('README.md'), { text: 'That holds.' });
  expect(plain).toBe('It passes (src/auth.ts:3), and sells (README.md:3).\n\nThat holds.');
});

test('if the endpoint fails, the draft stands as it was, and the conversation goes on', async () => {
  const { plain, failure, model, ask } = await answerAfter(
    read('README.md'),
    { status: 400 },
    { text: 'Next.' },
  );
  expect([plain, failure]).toEqual(['It passes (src/auth.ts:3), and sells (?README.md:3).', null]);
  expect((await ask('And?')).text).toBe('Next.');
  expect(model.requests[4].messages.slice(-2).map(({ role }) => role)).toEqual(['assistant', 'user']);
});

test('plain lines that Git has never seen, a masked one too, are followed with nothing but the link', async () => {
  const { model, project, repository, ask } = await startConversation();
  const secret = `token = "ghp_${'aB3x'.repeat(9)}"`;
  project.write({ 'new.txt': `one\r\ntwo\r\n${secret}\r\n` });
  model.will(read('new.txt'), { text: 'See `new.txt:2-3`' });
  const citation = parseCitation((await ask()).citations[0].uri);
  expect(model.requests[1].body).toContain('[masked secret]');
  project.write({ 'new.txt': `zero\n1\ntwo\n${secret}\n` });
  expect(citation && (await checkCitation(repository, citation))).toMatchObject({
    state: 'moved',
    startLine: 3,
  });
});
