import { msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import { type ConfigEntry, configValue } from '../formats/config-entry';

/**
 * Encodes a message as `i18n.commitEncoding` says. Git only labels a message with that encoding, and does not
 * convert it.
 */
export async function encodeMessage(config: readonly ConfigEntry[], message: string): Promise<Buffer> {
  const text = message.endsWith('\n') ? message : `${message}\n`;
  const encoding = configValue(config, 'i18n.commitencoding') ?? 'UTF-8';
  if (/^utf-?8$/i.test(encoding) || /^\p{ASCII}*$/u.test(text)) return Buffer.from(text);
  const iconv = (await import('iconv-lite')).default;
  const bytes = iconv.encodingExists(encoding) && iconv.encode(text, encoding);
  if (bytes && iconv.decode(bytes, encoding) === text) return Buffer.from(bytes);
  throw new Refusal(
    'invalid_argument',
    msg`The message cannot be written in ${encoding}, which i18n.commitEncoding asks for.`,
    msg`Leave out the characters that it lacks, or set i18n.commitEncoding to UTF-8.`,
  );
}
