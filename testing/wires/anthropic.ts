import { chatCompletions } from './chat-completions';
import { callsOf, eventStream, namedEvent, type StreamedReply, type Wire, words } from './wire';

function blocksOf(reply: StreamedReply): [start: object, deltas: object[]][] {
  const { text, reasoning: thinking, thoughtSignature: signature } = reply;
  const blocks: [object, object[]][] = [];
  if (thinking) {
    const deltas = [
      { type: 'thinking_delta', thinking },
      { type: 'signature_delta', signature },
    ];
    blocks.push([{ type: 'thinking', thinking: '' }, deltas]);
  }
  if (text)
    blocks.push([{ type: 'text', text: '' }, words(text).map((text) => ({ type: 'text_delta', text }))]);
  for (const { id, name, json } of callsOf(reply)) {
    const deltas = words(json).map((partial_json) => ({ type: 'input_json_delta', partial_json }));
    blocks.push([{ type: 'tool_use', id, name, input: {} }, deltas]);
  }
  return blocks;
}

export const anthropic: Wire = {
  provider: 'anthropic',
  basePath: '',
  keyIn: (headers) => headers['x-api-key']?.toString(),
  models: chatCompletions.models,
  contentType: eventStream,
  pieces: (reply) => [
    namedEvent('message_start', {
      message: {
        id: 'msg_1',
        role: 'assistant',
        content: [],
        usage: { input_tokens: reply.tokens?.[0] ?? 0 },
      },
    }),
    namedEvent('ping'),
    ...blocksOf(reply).flatMap(([content_block, deltas], index) => [
      namedEvent('content_block_start', { index, content_block }),
      ...deltas.map((delta) => namedEvent('content_block_delta', { index, delta })),
      namedEvent('content_block_stop', { index }),
    ]),
  ],
  ending({ calls, end, tokens }) {
    const stop_reason = end === 'length' ? 'max_tokens' : calls && !end ? 'tool_use' : 'end_turn';
    const usage = { output_tokens: tokens?.[1] ?? 0 };
    return namedEvent('message_delta', { delta: { stop_reason }, usage }) + namedEvent('message_stop');
  },
  overloaded: namedEvent('error', { error: { type: 'overloaded_error', message: 'Overloaded' } }),
};
