import { redactUrls } from '../git/formats/url';
import { maskSecrets, secretMask } from '../reader/masking/masking';
import { english, isSentence } from '../schemas/message';

/** Each has to stay whole to be of use, and none is a file's text. */
const exactFields = new Set(['path', 'oldPath', 'citation', 'oldCitation', 'data']);

/** Masks what is a secret in any kind of text, so that it adds nothing to a file that was masked already. */
export function maskAnyText(text: string): string {
  return maskSecrets(text, 'prose');
}

/** Text that is not a file's, such as a commit message, where even a URL's user name may be a token. */
export function maskProse(text: string): string {
  return maskSecrets(redactUrls(text), 'settings');
}

/** A refusal may quote lines of code, which have to stay as they were read. */
export function maskComplaint(text: string): string {
  return maskSecrets(redactUrls(text), 'code');
}

/**
 * The last check on whatever a tool gives out. A secret can turn up in a plan, a subject or a complaint; a
 * file's text was masked before it was cut into pages.
 */
export function withoutSecrets<Result extends object>(
  result: Result,
  mask: (text: string) => string,
): Result & { masked?: true } {
  const json = JSON.stringify(result, (field, value) => {
    if (!isSentence(value)) return typeof value === 'string' && !exactFields.has(field) ? mask(value) : value;
    // A secret may be known only by the words around it, so a sentence is masked whole.
    const masked = mask(english(value));
    return masked === english(value) ? value : masked;
  });
  return { ...JSON.parse(json), ...(json.includes(secretMask) ? { masked: true } : {}) };
}
