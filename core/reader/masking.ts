import { findSecrets } from './secret-patterns';

/** What stands in for a secret, or for one line of a private key. */
export const secretMask = '[masked secret]';

/** The text without its keys, tokens and passwords. Give it a whole text: half a token is not known for one. */
export function maskSecrets(text: string, mask: (secret: string) => string = () => secretMask): string {
  let [masked, from] = ['', 0];
  for (const { start, end } of findSecrets(text)) {
    masked += text.slice(from, start) + mask(text.slice(start, end));
    from = end;
  }
  return masked + text.slice(from);
}
