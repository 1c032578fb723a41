import { translatedPassword, wordsOf } from './value-shapes';

/**
 * The kind of secret that a name suggests. A `password` may look like anything, a `token` has a minimum length,
 * and a `hint` such as `STORAGE_KEY` counts only if the value looks generated.
 */
export type SecretKind = 'password' | 'token' | 'hint';

/** Every name that suggests a secret contains one of these words. */
export const secretWord = `${translatedPassword}|pass|pwd|pw|psk|mnemonic|secret|token|credential|key|auth|salt|_pat|密钥|秘钥`;

/** Words that may end such a name without changing its meaning, as in `password_prod`. */
const qualifier =
  /^(?:\d+|b|v|base|value|data|hex|str|string|text|plain|raw|prod|production|dev|test|staging|live|local|old|new|default|confirmation)$/;
/** At the end of a name, these mean that the value describes a secret and is not one, as in `password_file`. */
const description =
  /^(?:ids?|hash(?:es|ed)?|digest|sha|checksum|fingerprint|ur[il]|endpoint|file|path|dir|names?|ref|arn|field|label|header|type|algorithm|regexp?|pattern|format|chars|characters|charset|alphabet|prefix|version|address|len|length|size|policy|error|message|expiry|expires|timeout|ttl|at|hint|placeholder)$/;
const password = /(?:pass(?:words?|wd|phrase|code)|pwd)$/;
/** Many languages put the owner last, as in `senha_admin`. */
const passwordInTranslation = new RegExp(`(?:${translatedPassword})(?:db|bd|banco|admin|root|usuario)?$`);
const shortPassword =
  /^(?:(?:require|store|key|ssh|db|root|admin|user|smtp)?pass|(?:root|bind)?pw|masterauth|psk)$/;
const token = /(?:secret|token|credentials?|mnemonic|(?:api|access|secret|private|app|auth)key|密钥|秘钥)$/;
const secretKeyKind =
  /^(?:api|app|application|access|account|auth|client|private|secret|signing|encryption|master|license|subscription|shared|hmac|jwt|aes|admin|service)$/;
const notSecret =
  /^(?:public|pub|publishable|site|cache|foreign|sort|partition|row|idempotency|gpg|pgp|host|page|next|continuation|cancellation|proxy|fastcgi|uwsgi|grpc|render|first|second|by|object|websocket)$/;

export function secretKindOf(name: string): SecretKind | undefined {
  const words = wordsOf(name);
  while (qualifier.test(words.at(-1) ?? '')) words.pop();
  const [last = '', before = ''] = words.toReversed();
  if (password.test(last) || passwordInTranslation.test(words.join(''))) return 'password';
  if (description.test(last) || notSecret.test(before) || words.includes('public')) return undefined;
  if (shortPassword.test(last)) return 'password';
  if (token.test(last) || (last === 'key' && secretKeyKind.test(before))) return 'token';
  const isHinted = words.some(
    (word) => password.test(word) || passwordInTranslation.test(word) || token.test(word) || word === 'key',
  );
  return isHinted || /^(?:auth|salt|pat)$/.test(last) ? 'hint' : undefined;
}

/** Whether a name is written like an environment variable, such as `DB_PASSWORD`. */
export function isEnvironmentName(name: string): boolean {
  return /^[A-Z][A-Z\d]*_[A-Z\d_]+$|^PGPASSWORD$/.test(name);
}
