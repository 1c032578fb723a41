import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

export interface ProxySettings {
  http?: string;
  https?: string;
  /** For a scheme that has none of its own. */
  other?: string;
  exempt: string[];
}

const none: ProxySettings = { exempt: [] };
const windowsKey = 'HKCU\\Software\\Microsoft\\Windows\\CurrentVersion\\Internet Settings';

function field(listing: string, pattern: string): string {
  return RegExp(`^\\s*${pattern}(.*?)\\s*$`, 'm').exec(listing)?.[1] ?? '';
}

/** With the `h`, the proxy looks the name up. */
function socks(address: string | undefined): string | undefined {
  return address && `socks5h://${address}`;
}

/** What `scutil --proxy` prints. */
export function parseMacProxy(listing: string): ProxySettings {
  const value = (name: string) => field(listing, `${name} : `);
  const address = (kind: string) =>
    value(`${kind}Enable`) === '1' ? `${value(`${kind}Proxy`)}:${value(`${kind}Port`)}` : undefined;
  const exceptions = /ExceptionsList[^}]*/.exec(listing)?.[0] ?? '';
  const exempt = [...exceptions.matchAll(/\d+ : (\S+)/g)].map(([, rule = '']) => rule);
  return { http: address('HTTP'), https: address('HTTPS'), other: socks(address('SOCKS')), exempt };
}

/** What `reg query` prints. The server is one address, or `http=…;https=…`. */
export function parseWindowsProxy(listing: string): ProxySettings {
  const value = (name: string) => field(listing, `${name} +REG_\\w+ +`);
  if (value('ProxyEnable') !== '0x1') return none;
  const server = value('ProxyServer');
  const exempt = value('ProxyOverride').split(/;\s*/);
  if (!server.includes('=')) return { other: server, exempt };
  const byScheme = Object.fromEntries(server.split(';').map((entry) => entry.split('=')));
  return { http: byScheme.http, https: byScheme.https, other: socks(byScheme.socks), exempt };
}

function parseGnomeProxy(listing: string): ProxySettings {
  const value = (name: string) => field(listing, `org.gnome.system.proxy${name} `).replaceAll("'", '');
  const address = (kind: string) =>
    value(`.${kind} host`) && `${value(`.${kind} host`)}:${value(`.${kind} port`)}`;
  if (value(' mode') !== 'manual') return none;
  const exempt = value(' ignore-hosts').split(/[[\],\s]+/);
  return { http: address('http'), https: address('https'), other: socks(address('socks')), exempt };
}

/** Chromium knows every desktop's settings, and runs proxy scripts. It answers like `PROXY host:80;DIRECT`. */
async function askChromium({ origin }: URL): Promise<ProxySettings> {
  const { session } = await import('electron');
  const [kind = '', address] = (await session.defaultSession.resolveProxy(origin)).split(/[ ;]/);
  const scheme = { PROXY: 'http', HTTPS: 'https', SOCKS: 'socks4a', SOCKS5: 'socks5h' }[kind];
  return scheme ? { other: `${scheme}://${address}`, exempt: [] } : none;
}

async function listing(program: string, ...args: string[]): Promise<string> {
  const printed = await promisify(execFile)(program, args, { timeout: 5000, windowsHide: true }).catch(
    () => null,
  );
  return printed?.stdout ?? '';
}

/** The command line has no Chromium, so it reads the desktop's settings itself. */
export async function readSystemProxy(url: URL): Promise<ProxySettings> {
  if (process.type === 'browser') return askChromium(url);
  if (process.platform === 'darwin') return parseMacProxy(await listing('/usr/sbin/scutil', '--proxy'));
  if (process.platform === 'win32') {
    // By its whole path, since Windows would look in the repository first.
    return parseWindowsProxy(
      await listing(`${process.env.SystemRoot}\\System32\\reg.exe`, 'query', windowsKey),
    );
  }
  return parseGnomeProxy(await listing('gsettings', 'list-recursively', 'org.gnome.system.proxy'));
}
