import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { app, protocol } from 'electron';

const scheme = 'gitmanager-app';
export const pageUrl = `${scheme}://window/index.html`;

// Monaco and Radix write style attributes and elements. Nothing may connect anywhere.
const contentSecurityPolicy =
  "default-src 'none'; script-src 'self'; worker-src 'self'; style-src 'self' 'unsafe-inline'; " +
  "font-src 'self' data:; img-src 'self' data: blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

const mediaTypes: Record<string, string> = {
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

export function servePage(): void {
  protocol.handle(scheme, async ({ url }) => {
    // Left encoded, the path cannot climb: the URL parser has already resolved every `..` in it.
    const { pathname } = new URL(url);
    const body = await readFile(builtFile('renderer', pathname)).catch(() => null);
    const headers = {
      'content-type': mediaTypes[extname(pathname)] ?? 'application/octet-stream',
      'content-security-policy': contentSecurityPolicy,
      'x-dns-prefetch-control': 'off',
    };
    return new Response(body, { status: body ? 200 : 404, headers });
  });
}
