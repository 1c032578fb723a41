import { callsOf, event, eventStream, type Wire, words } from './wire';

const chunk = (parts: object[]) => event({ candidates: [{ content: { role: 'model', parts }, index: 0 }] });

/** Calls come whole, with no id and no index; only the first is signed; and the stream ends in `STOP`. */
export const google: Wire = {
  provider: 'google',
  basePath: '',
  keyIn: (headers) => headers['x-goog-api-key']?.toString(),
  models: {
    models: [
      { name: 'models/scripted', supportedGenerationMethods: ['generateContent', 'countTokens'] },
      { name: 'models/another', supportedGenerationMethods: ['generateContent'] },
      { name: 'models/embedding', supportedGenerationMethods: ['embedContent'] },
    ],
  },
  contentType: eventStream,
  pieces: (reply) => [
    ...(reply.reasoning ? [chunk([{ text: reply.reasoning, thought: true }])] : []),
    ...words(reply.text).map((text) => chunk([{ text }])),
    ...callsOf(reply).map(({ name, args }, position) =>
      chunk([
        { functionCall: { name, args }, thoughtSignature: position ? undefined : reply.thoughtSignature },
      ]),
    ),
  ],
  ending: ({ end, tokens: [promptTokenCount, candidatesTokenCount] = [0, 0] }) =>
    event({
      candidates: [
        {
          content: { role: 'model', parts: [{ text: '' }] },
          finishReason: end === 'length' ? 'MAX_TOKENS' : 'STOP',
        },
      ],
      usageMetadata: { promptTokenCount, candidatesTokenCount },
    }),
  overloaded: event({ error: { code: 503, message: 'Overloaded', status: 'UNAVAILABLE' } }),
};
