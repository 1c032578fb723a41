import { BlockList, isIP } from 'node:net';
import { msg } from '../../core/schemas/message';
import { Refusal } from '../../core/schemas/refusal';
import { type ProxySettings, readSystemProxy } from './system-proxy';

function variable(name: string): string | undefined {
  return process.env[name] || process.env[name.toUpperCase()];
}

function environmentProxy(): ProxySettings {
  return {
    http: variable('http_proxy'),
    https: variable('https_proxy'),
    other: variable('all_proxy'),
    exempt: variable('no_proxy')?.split(/[\s,]+/) ?? [],
  };
}

function isInSubnet(address: string, network: string, bits: number): boolean {
  const version = isIP(address);
  if (!version || version !== isIP(network) || bits > (version === 4 ? 32 : 128)) return false;
  const family = version === 4 ? 'ipv4' : 'ipv6';
  const subnet = new BlockList();
  subnet.addSubnet(network, bits, family);
  return subnet.check(address, family);
}

/** A rule is a domain with its subdomains, a pattern with `*`, a subnet, or Windows' `<local>`. */
function isExempt({ hostname, port, protocol }: URL, rule: string): boolean {
  const host = hostname.replace(/^\[|\]$/g, '');
  if (rule === '<local>') return /^[^.:]+$/.test(host);
  const [, network, bits] = /^(.+)\/(\d+)$/.exec(rule) ?? [];
  if (network) return isInSubnet(host, network, Number(bits));
  const pattern = RegExp.escape(rule.replace(/^\*?\./, '')).replaceAll('\\*', '.*');
  const withPort = `${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`;
  return [host, withPort].some((name) => RegExp(`(?:^|\\.)${pattern}$`, 'i').test(name));
}

function chosenFor(url: URL, { http, https, other }: ProxySettings): string | undefined {
  return (url.protocol === 'https:' ? https : http) || other;
}

function parseProxy(address: string): URL {
  const proxy = URL.parse(address.includes('://') ? address : `http://${address}`);
  if (proxy && /^(?:https?|socks(?:4a?|5h?)?):$/.test(proxy.protocol)) return proxy;
  throw new Refusal(
    'invalid_settings',
    msg`The proxy's address is not an http, https or socks URL.`,
    msg`Correct it in HTTPS_PROXY, HTTP_PROXY or ALL_PROXY, or in the system's settings.`,
  );
}

/** The proxy that the environment names for a URL, or else the system. */
export async function findProxy(url: URL): Promise<URL | null> {
  const variables = environmentProxy();
  const settings = chosenFor(url, variables) ? variables : await readSystemProxy(url);
  const address = chosenFor(url, settings);
  const exempt = [...variables.exempt, ...settings.exempt].some((rule) => rule && isExempt(url, rule));
  return address && !exempt ? parseProxy(address) : null;
}
