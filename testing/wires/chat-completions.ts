import { bearer, callsOf, event, eventStream, type StreamedReply, type Wire, words } from './wire';

function deltasOf(reply: StreamedReply) {
  const { text, reasoning, indexes = 'counted', thoughtSignature } = reply;
  const signature = thoughtSignature && {
    extra_content: { google: { thought_signature: thoughtSignature } },
  };
  return [
    { role: 'assistant', reasoning_content: reasoning },
    ...words(text).map((content) => ({ content })),
    ...callsOf(reply).flatMap(({ id, name, json }, position) => {
      const index = { counted: position, missing: undefined, zero: 0 }[indexes];
      return [
        { index, id, type: 'function', function: { name, arguments: json.slice(0, 1) }, ...signature },
        { index, ...(indexes === 'missing' && { id }), function: { arguments: json.slice(1) } },
      ].map((call) => ({ tool_calls: [call] }));
    }),
  ];
}

export const chatCompletions: Wire = {
  basePath: '/v1',
  keyIn: bearer,
  models: { object: 'list', data: [{ id: 'scripted' }, { id: 'another' }] },
  contentType: eventStream,
  pieces: (reply) => deltasOf(reply).map((delta) => event({ choices: [{ index: 0, delta }] })),
  ending: ({ calls, end = calls ? 'tool_calls' : 'stop', tokens }) =>
    [
      event({ choices: [{ index: 0, delta: {}, finish_reason: end }] }),
      tokens ? event({ choices: [], usage: { prompt_tokens: tokens[0], completion_tokens: tokens[1] } }) : '',
      'data: [DONE]\n\n',
    ].join(''),
  overloaded: event({ error: { message: 'Overloaded' } }),
};

/** OpenRouter streams reasoning twice: as text, and in pieces of details that carry the model's signatures. */
export const openRouter: Wire = {
  ...chatCompletions,
  pieces: ({ reasoning, thoughtSignature: signature, ...reply }) => [
    ': OPENROUTER PROCESSING\n\n',
    ...[
      ...words(reasoning).map((text) => ({ type: 'reasoning.text', text, signature: '', index: 0 })),
      ...(signature ? [{ type: 'reasoning.text', signature, index: 0 }] : []),
      ...(signature
        ? [{ type: 'reasoning.encrypted', data: signature, format: 'google-gemini-v1', index: 0 }]
        : []),
    ].map((detail) => {
      const delta = { reasoning: 'text' in detail ? detail.text : null, reasoning_details: [detail] };
      return event({ choices: [{ index: 0, delta }] });
    }),
    ...chatCompletions.pieces(reply),
  ],
};

export const deepseek: Wire = { ...chatCompletions, provider: 'deepseek', basePath: '' };
