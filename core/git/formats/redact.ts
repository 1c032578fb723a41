/** Removes the password or token from every URL in a text. */
export function redactUrls(text: string): string {
  return text.replace(
    /(:\/\/)([^\s/]+)@/g,
    (whole, separator: string, credentials: string, offset: number) => {
      const isSshUser = text.slice(Math.max(0, offset - 3), offset) === 'ssh' && !credentials.includes(':');
      return isSshUser ? whole : `${separator}***@`;
    },
  );
}
