import { redactUrls } from '../../git/formats/url';
import { maskSecrets } from './masking';

/**
 * Masks text that is not from a file, such as a commit message, where even a URL's user name may be a token.
 */
export function maskProse(text: string): string {
  return maskSecrets(redactUrls(text), 'settings');
}
