import { redactUrls } from '../../git/formats/url';
import { maskSecrets, secretMask } from './masking';

/**
 * Masks text that is not from a file, such as a commit message, where even a URL's user name may be a token.
 */
export function maskProse(text: string): string {
  return maskSecrets(redactUrls(text), 'settings');
}

/**
 * Returns a `maskProse` for a search of many texts. It gives nothing for a text that cannot hold `query` once it is
 * masked, and so spares masking it. A mask stands between punctuation, so it brings no word but its own.
 */
export function maskProseThatMayHold(query: string): (text: string) => string {
  const words = (query.toLowerCase().match(/[a-z\d]+/g) ?? []).filter((word) => !secretMask.includes(word));
  return (text) => {
    const lowerCase = text.toLowerCase();
    return words.every((word) => lowerCase.includes(word)) ? maskProse(text) : '';
  };
}
