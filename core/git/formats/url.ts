/* A remote's address. The platform's `URL` parses it, once two forms that it does not know are rewritten. */

/**
 * `user:password` as people paste it, with a bare `/`, `#` or `@` that `URL` would take for its end. A colon that is
 * followed by digits and a slash begins a port.
 */
const pastedLogin = /(?<=(?<!file):\/\/)[^/:[]*:(?:[^/]+|(?!\d*\/).+?)(?=@[^/@]+(?:\/|$))/i;
/** Git's short form for SSH, `user@host:path`, has a colon before its first slash. */
const scpPrefix = /^(?![^/]*:\/\/)(?:[^/]*@)?([^/:@]+):\/?/;
/**
 * The login of a URL in a text. Where it has a slash, it ends within the quotes and is not a template's `${port}`.
 * The first form is a password with a slash after an `@`, where what lies between them has no dot or port as a host has.
 */
const loginInText =
  /(?<=:\/\/)(?:[^\s/:[]*:[^\s/]*@[^\s/.:@]*\/[^\s"'`<>]{0,400}[^\s"'`<>/]|[^\s/]+|[^\s/:[]*:(?!\d*\/|\$?\{)[^\s"'`<>]{1,400}?)@(?![^\s/@]*@)/g;

export function hasPassword(address: string): boolean {
  return pastedLogin.test(address);
}

/** Parses a URL or `user@host:path`. Gives `null` for a folder's path, and for what is malformed. */
export function parseAddress(address: string): URL | null {
  const escaped = address.replace(pastedLogin, (login) => login.replace(/[/\\?#]/g, encodeURIComponent));
  return URL.parse(escaped.replace(scpPrefix, 'ssh://$1/'));
}

/** Removes the password or token from every URL in a text. */
export function redactUrls(text: string): string {
  return text.replace(loginInText, (login, offset: number) =>
    text.endsWith('ssh://', offset) && !login.includes(':') ? login : '***@',
  );
}

/** As `redactUrls`, for a text that is one whole address, where a password may also hold spaces and quotes. */
export function redactAddress(address: string): string {
  return redactUrls(address.replace(pastedLogin, '***'));
}
