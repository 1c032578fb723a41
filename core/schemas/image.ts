const imageTypes = new Map([
  ['png', 'image/png'],
  ['jpg', 'image/jpeg'],
  ['jpeg', 'image/jpeg'],
  ['gif', 'image/gif'],
  ['webp', 'image/webp'],
  ['avif', 'image/avif'],
  ['bmp', 'image/bmp'],
  ['ico', 'image/x-icon'],
  ['svg', 'image/svg+xml'],
]);

/** The media type of a file that the window can show as a picture. */
export function imageTypeOf(path: string): string | undefined {
  return imageTypes.get(/\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? '');
}
