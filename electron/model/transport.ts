import '../exit-after-certificates';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { Readable } from 'node:stream';
import tls from 'node:tls';

interface Outgoing {
  headers: Record<string, string>;
  body: string | undefined;
  proxy: URL | null;
  signal: AbortSignal;
}

const withoutBody = [204, 205, 304];
let trustsSystem = false;

/** Node trusts only its own list and NODE_EXTRA_CA_CERTS. Reading the system's is slow, so it is done late. */
function trustSystemCertificates(): void {
  if (trustsSystem) return;
  tls.setDefaultCACertificates([...tls.getCACertificates('default'), ...tls.getCACertificates('system')]);
  trustsSystem = true;
}

async function agentFor(client: typeof http | typeof https, proxy: URL | null) {
  if (!proxy) return client.globalAgent;
  if (proxy.protocol.startsWith('socks'))
    return new (await import('socks-proxy-agent')).SocksProxyAgent(proxy);
  return new client.Agent({ proxyEnv: { HTTP_PROXY: proxy.href, HTTPS_PROXY: proxy.href } });
}

function asResponse(incoming: IncomingMessage): Response {
  const { statusCode: status = 502, headersDistinct } = incoming;
  const headers = Object.entries(headersDistinct).map<[string, string]>(([name, values = []]) => [
    name,
    values.join(', '),
  ]);
  const body = withoutBody.includes(status) ? null : (Readable.toWeb(incoming) as ReadableStream);
  return new Response(body, { status, headers });
}

/**
 * One request, which follows no redirect. Not through `fetch`, which takes no proxy, and gives up on a model
 * that thinks for five minutes.
 */
export async function exchange(url: URL, { headers, body, proxy, signal }: Outgoing): Promise<Response> {
  const client = url.protocol === 'https:' ? https : http;
  if (client === https || proxy?.protocol === 'https:') trustSystemCertificates();
  const agent = await agentFor(client, proxy);
  const incoming = await new Promise<IncomingMessage>((resolve, reject) => {
    const options = { method: body ? 'POST' : 'GET', headers, agent, signal };
    client.request(url, options, resolve).on('error', reject).end(body);
    // A request that still waits for its proxy does not hear the signal.
    signal.addEventListener('abort', () => reject(signal.reason));
  });
  return asResponse(incoming);
}
