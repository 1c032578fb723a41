import { redactUrls } from '../git/formats/url';
import { maskSecrets, secretMask } from '../reader/masking/masking';
import { english, isSentence } from '../schemas/message';

/** These fields are never masked. They are useless unless exact, and none of them is a file's text. */
const exactFields = new Set(['path', 'oldPath', 'citation', 'oldCitation', 'data']);

/** Masks only what is a secret in every kind of text, so that it leaves an already masked file unchanged. */
export function maskAnyText(text: string): string {
  return maskSecrets(text, 'prose');
}

/**
 * Masks a refusal's text. It uses the rules for code, so that quoted lines look as they did when they were
 * read.
 */
export function maskErrorText(text: string): string {
  return maskSecrets(redactUrls(text), 'code');
}

/**
 * Masks the strings in a tool's result, as the last step before it is returned. A secret can appear in a
 * plan, a commit subject or an error. A file's text was already masked before paging.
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
