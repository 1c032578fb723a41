import { join } from 'node:path';
import { app, protocol } from 'electron';

const scheme = 'gitmanager-app';
export const pageUrl = `${scheme}://window/index.html`;

// Monaco and Radix write style attributes and elements. Nothing may connect anywhere.
const contentSecurityPolicy =
  "default-src 'none'; script-src 'self'; worker-src 'self'; style-src 'self' 'unsafe-inline'; " +
  "font-src 'self' data:; img-src 'self' data: blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

const headers = { 'content-security-policy': contentSecurityPolicy, 'x-dns-prefetch-control': 'off' };

export function builtFile(...segments: string[]): string {
  return join(app.getAppPath(), 'out', ...segments);
}

export function registerPageScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme, privileges: { standard: true, secure: true, codeCache: true } },
  ]);
}

/** No page is served until its calls can be answered. */
export function servePage(answering: Promise<void>): void {
  // Its successor, `protocol.handle`, loads Node's fetch and passes each file through this thread, at every launch.
  protocol.registerFileProtocol(scheme, async ({ url }, answer) => {
    await answering;
    // Left encoded, the path cannot climb: the URL parser has already resolved every `..` in it.
    answer({ path: builtFile('renderer', new URL(url).pathname), headers });
  });
}
