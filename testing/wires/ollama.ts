import { bearer, callsOf, type Wire, words } from './wire';

function line(message: object, rest: object = {}): string {
  const start = { model: 'scripted', created_at: '2026-01-01T00:00:00Z', done: false };
  return `${JSON.stringify({ ...start, message: { role: 'assistant', content: '', ...message }, ...rest })}\n`;
}

/** Calls come whole, with no id and no index, and the stream ends in `stop`. */
export const ollama: Wire = {
  provider: 'ollama',
  basePath: '',
  keyIn: bearer,
  models: { models: [{ name: 'scripted' }, { name: 'another' }] },
  contentType: 'application/x-ndjson',
  pieces: (reply) => [
    ...words(reply.reasoning).map((thinking) => line({ thinking })),
    ...words(reply.text).map((content) => line({ content })),
    ...callsOf(reply).map(({ name, args }) =>
      line({ tool_calls: [{ function: { name, arguments: args } }] }),
    ),
  ],
  ending: ({ end = 'stop', tokens: [prompt_eval_count, eval_count] = [0, 0] }) =>
    line({}, { done: true, done_reason: end, prompt_eval_count, eval_count }),
  overloaded: `${JSON.stringify({ error: 'Overloaded' })}\n`,
};
