import { readlinkSync } from 'node:fs';

/** The path that a link holds, as Git stores it. Windows keeps it with backslashes, which Git turns into slashes. */
export function readLinkTarget(link: string): Buffer {
  if (process.platform !== 'win32') return readlinkSync(link, 'buffer');
  return Buffer.from(readlinkSync(link).replaceAll('\\', '/'));
}
