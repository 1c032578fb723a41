import { chatCompletions } from './chat-completions';
import { callsOf, namedEvent, type StreamedReply, type Wire, words } from './wire';

function itemsOf(reply: StreamedReply) {
  const { text, thoughtSignature: encrypted_content } = reply;
  const reasoning = { type: 'reasoning', id: 'rs_1', summary: [], encrypted_content };
  const message = { type: 'message', id: 'msg_1', role: 'assistant', content: [] };
  return [
    ...(encrypted_content ? [{ item: reasoning, deltas: [] }] : []),
    ...(text ? [{ item: message, deltas: words(text) }] : []),
    ...callsOf(reply).map(({ id, name, json }) => ({
      item: {
        type: 'function_call',
        id: `fc_${id}`,
        call_id: id,
        name,
        arguments: json,
        status: 'completed',
      },
      deltas: [],
    })),
  ];
}

/** OpenAI's Responses API. */
export const responses: Wire = {
  ...chatCompletions,
  provider: 'openai',
  basePath: '/v1/responses',
  pieces: (reply) => [
    namedEvent('response.created', { response: { id: 'resp_1', created_at: 1, model: 'scripted' } }),
    ...itemsOf(reply).flatMap(({ item, deltas }, output_index) => [
      namedEvent('response.output_item.added', { output_index, item }),
      ...deltas.map((delta) =>
        namedEvent('response.output_text.delta', { item_id: item.id, output_index, delta }),
      ),
      namedEvent('response.output_item.done', { output_index, item }),
    ]),
  ],
  ending: ({ end, tokens: [input_tokens, output_tokens] = [0, 0] }) =>
    namedEvent(end === 'length' ? 'response.incomplete' : 'response.completed', {
      response: {
        incomplete_details: end === 'length' ? { reason: 'max_output_tokens' } : null,
        usage: { input_tokens, output_tokens },
      },
    }),
  overloaded: namedEvent('error', {
    sequence_number: 9,
    code: 'server_error',
    message: 'Overloaded',
    param: null,
  }),
};
