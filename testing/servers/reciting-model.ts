/**
 * Writes a model in GGUF that llama-server and Ollama both load. Its one layer does nothing, so each token
 * depends only on the token before it, and it recites what it is told to. The servers' templates, grammars and
 * parsers are real, and they decide whether that recital reaches us.
 */

const width = 128;
const alignment = 32;
const valueTypes = { uint32: 4, int32: 5, float32: 6, string: 8, array: 9 };
const tokenTypes = { normal: 1, unknown: 2, control: 3, byte: 6 };

/** A template ends its prompt with this after tool results, and the model then gives its answer. */
export const answerCue = '<|answer|>';
const endOfTurn = '<|im_end|>';
const newline = '<0x0A>';

const uint32 = (value: number) => Buffer.from(new Uint32Array([value]).buffer);
const uint64 = (value: number) => Buffer.from(new BigUint64Array([BigInt(value)]).buffer);
const float32 = (value: number) => Buffer.from(new Float32Array([value]).buffer);
const string = (text: string) => Buffer.concat([uint64(Buffer.byteLength(text)), Buffer.from(text)]);

function field(key: string, type: keyof typeof valueTypes, value: Buffer | Buffer[]): Buffer {
  const list = Array.isArray(value) ? [uint32(valueTypes.array)] : [];
  const content = Array.isArray(value) ? [uint64(value.length), ...value] : [value];
  return Buffer.concat([string(key), ...list, uint32(valueTypes[type]), ...content]);
}

function serialize(fields: Buffer[], tensors: Record<string, Float32Array>): Buffer {
  let offset = 0;
  const descriptions = Object.entries(tensors).map(([name, { length, byteLength }]) => {
    const shape = length === width ? [width] : [width, length / width];
    offset += byteLength;
    const place = [uint32(0), uint64(offset - byteLength)];
    return Buffer.concat([string(`${name}.weight`), uint32(shape.length), ...shape.map(uint64), ...place]);
  });
  const counts = [uint64(descriptions.length), uint64(fields.length)];
  const head = Buffer.concat([Buffer.from('GGUF'), uint32(3), ...counts, ...fields, ...descriptions]);
  const padding = Buffer.alloc((alignment - (head.length % alignment)) % alignment);
  return Buffer.concat([head, padding, ...Object.values(tensors).map(({ buffer }) => Buffer.from(buffer))]);
}

/** After a line break the model says each of `calls`, as one token each. After `answerCue` it says `answer`. */
export function recitingModel(calls: string[], answer: string, template: string): Buffer {
  const bytes = Array.from(
    { length: 256 },
    (_, byte) => `<0x${Buffer.of(byte).toString('hex').toUpperCase()}>`,
  );
  const vocabulary = Object.entries({
    unknown: ['<unk>'],
    control: ['<s>', '</s>', '<|im_start|>', endOfTurn, answerCue],
    byte: bytes,
    normal: ['▁', answer, ...calls],
  }).flatMap(([type, texts]) => texts.map((text) => ({ text, type: type as keyof typeof tokenTypes })));
  const idOf = (wanted: string) => vocabulary.findIndex(({ text }) => text === wanted);

  // Each step of a recital has a dimension of its own. Any other token leads to the end of the turn.
  const steps = [
    [newline, ...calls],
    [answerCue, answer],
  ].flatMap((recital) => recital.slice(1).map((next, index) => ({ last: recital[index], next })));
  const [embedding, output] = [0, 1].map(() => new Float32Array(vocabulary.length * width));
  for (const [id, { text }] of vocabulary.entries()) {
    const dimension = steps.findIndex(({ last }) => last === text) + 1;
    embedding[id * width + dimension] = 1;
    output[idOf(steps[dimension - 1]?.next ?? endOfTurn) * width + dimension] = 5;
  }

  const sizes = {
    context_length: 131_072,
    embedding_length: width,
    feed_forward_length: width,
    block_count: 1,
    vocab_size: vocabulary.length,
    'rope.dimension_count': width,
    'attention.head_count': 1,
    'attention.head_count_kv': 1,
  };
  const norms = ['output_norm', 'blk.0.attn_norm', 'blk.0.ffn_norm'];
  const layer = ['attn_q', 'attn_k', 'attn_v', 'attn_output', 'ffn_gate', 'ffn_up', 'ffn_down'];
  return serialize(
    [
      field('general.architecture', 'string', string('llama')),
      field('general.file_type', 'uint32', uint32(0)),
      ...Object.entries(sizes).map(([key, size]) => field(`llama.${key}`, 'uint32', uint32(size))),
      field('llama.attention.layer_norm_rms_epsilon', 'float32', float32(1e-5)),
      field('tokenizer.ggml.model', 'string', string('llama')),
      field(
        'tokenizer.ggml.tokens',
        'string',
        vocabulary.map(({ text }) => string(text)),
      ),
      field(
        'tokenizer.ggml.scores',
        'float32',
        vocabulary.map(() => float32(0)),
      ),
      field(
        'tokenizer.ggml.token_type',
        'int32',
        vocabulary.map(({ type }) => uint32(tokenTypes[type])),
      ),
      field('tokenizer.ggml.bos_token_id', 'uint32', uint32(idOf('<s>'))),
      field('tokenizer.ggml.eos_token_id', 'uint32', uint32(idOf(endOfTurn))),
      field('tokenizer.chat_template', 'string', string(template)),
    ],
    {
      token_embd: embedding,
      output,
      ...Object.fromEntries(norms.map((name) => [name, new Float32Array(width).fill(1)])),
      ...Object.fromEntries(layer.map((name) => [`blk.0.${name}`, new Float32Array(width * width)])),
    },
  );
}
