import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { app, protocol } from 'electron';

const scheme = 'gitmanager-app';
export const pageUrl = `${scheme}://window/index.html`;

// Monaco and Radix write style attributes and elements. Nothing may connect anywhere.
const contentSecurityPolicy =
  "default-src 'none'; script-src 'self'; worker-src 'self'; style-src 'self' 'unsafe-inline'; " +
  "font-src 'self' data:; img-src 'self' data: blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/** Chromium tells fonts and bitmaps by their content. These it must be told. */
const contentTypes: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
};

export function builtFile(...segments: string[]): string {
  return join(app.getAppPath(), 'out', ...segments);
}

export function registerPageScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme, privileges: { standard: true, secure: true, codeCache: true } },
  ]);
}

/** Serves the page's built files, once `ready` says that the main process can answer the page's calls. */
export function servePage(ready: Promise<void>): void {
  protocol.handle(scheme, async ({ url }) => {
    await ready;
    // The path stays encoded, so it cannot leave the folder: the URL parser has resolved every `..` in it.
    const path = builtFile('renderer', new URL(url).pathname);
    const content = await readFile(path).catch(() => null);
    return new Response(content, {
      status: content ? 200 : 404,
      headers: {
        'content-type': contentTypes[extname(path)] ?? 'application/octet-stream',
        'content-security-policy': contentSecurityPolicy,
        'x-dns-prefetch-control': 'off',
      },
    });
  });
}
