import { z } from 'zod';

/** A string or number is the user's, such as a branch's name, and is never translated. */
type Value = string | number | Message;

/** Its id is its English template, such as `{0} does not exist.` */
interface Sentence {
  messageId: string;
  values: Value[];
}

/** Text that is shown as it is in every language, such as what another program said. */
type Verbatim = string & { readonly verbatim: true };

/** Something that the engine says to a person. It is plain data, and each host puts it into words. */
export type Message = Sentence | Verbatim;

/** A language's templates by id, from `resources/locales/<language>/messages`. */
export type Catalogue = ReadonlyMap<string, string>;

export function msg(parts: TemplateStringsArray, ...values: Value[]): Message {
  return { messageId: parts.reduce((id, part, index) => `${id}{${index - 1}}${part}`), values };
}

export function verbatim(text: string): Message {
  return text as Verbatim;
}

/** Several messages as one. */
export function joinMessages(messages: readonly Message[], separator: string): Message {
  return { messageId: messages.map((_, index) => `{${index}}`).join(separator), values: [...messages] };
}

export function isSentence(value: unknown): value is Sentence {
  if (typeof value !== 'object' || value === null || !('messageId' in value && 'values' in value))
    return false;
  const isValue = (each: unknown) => ['string', 'number'].includes(typeof each) || isSentence(each);
  return typeof value.messageId === 'string' && Array.isArray(value.values) && value.values.every(isValue);
}

/** A tool's caller gets a string, so that is its JSON Schema. */
export const messageSchema = z
  .custom<Message>((value) => typeof value === 'string' || isSentence(value))
  .meta({ type: 'string' });

export function inWords(message: Value, catalogue?: Catalogue): string {
  if (typeof message !== 'object') return String(message);
  const template = catalogue?.get(message.messageId) ?? message.messageId;
  return template.replace(/\{(\d+)\}/g, (placeholder, index) =>
    inWords(message.values[index] ?? placeholder, catalogue),
  );
}

export function english(message: Message | string): string {
  return inWords(message);
}

/** JSON with each message in English, as the command line, MCP clients and models get it. */
export function englishJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, (_, each) => (isSentence(each) ? english(each) : each), indent);
}

/** A copy with each message in English. A string is a message too, so the type stays. */
export function inEnglish<Data>(data: Data): Data {
  return JSON.parse(englishJson(data));
}
