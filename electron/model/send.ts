import { statusFailure } from '../../core/assistant/endpoint-failure';
import { msg } from '../../core/schemas/message';
import { Refusal } from '../../core/schemas/refusal';
import { apis } from './apis';
import type { Destination } from './endpoint';
import { findKey } from './keys';
import { findProxy } from './proxy';
import { exchange } from './transport';

const untrustedCertificate = /CERT|SELF_SIGNED|UNABLE_TO_VERIFY/;

function unreachable(url: string, proxy: URL | null, { code = '', message }: NodeJS.ErrnoException): Refusal {
  if (untrustedCertificate.test(code)) {
    return new Refusal(
      'model_unavailable',
      msg`The certificate of ${url} is not trusted.`,
      msg`Add its authority to the system's certificates, or name its file in NODE_EXTRA_CA_CERTS.`,
      message,
    );
  }
  if (proxy) {
    return new Refusal(
      'model_unavailable',
      msg`${url} could not be reached through the proxy ${proxy.host}.`,
      msg`Check the proxy and its password, or exempt the endpoint from it.`,
      message.replaceAll(`:${proxy.password}@`, ':***@') || code,
    );
  }
  return new Refusal(
    'model_unavailable',
    msg`${url} could not be reached.`,
    msg`Check that the server is running and that the URL is right, then try again.`,
    message || code,
  );
}

/** Sends one request, with the key, to a path under an endpoint. Without a body it is a GET. */
export async function sendToEndpoint(
  { endpoint: { provider, url, local }, query }: Destination,
  path: string,
  { body, signal }: { body?: string; signal: AbortSignal },
): Promise<Response> {
  const { key } = await findKey(url);
  const api = apis[provider];
  const target = new URL(url + path + (path.includes('?') ? query.replace('?', '&') : query));
  const proxy = local ? null : await findProxy(target);
  const sentHeaders = {
    'content-type': 'application/json',
    'user-agent': 'GitManager',
    ...api.headers,
    ...(key && api.keyHeader(key)),
  };
  const response = await exchange(target, { headers: sentHeaders, body, proxy, signal }).catch((error) => {
    throw signal.reason?.name === 'AbortError' ? error : unreachable(url, proxy, error);
  });
  const { ok, status, headers } = response;
  if (ok && response.body && !headers.get('content-type')?.includes('html')) return response;
  const reason = await response.text();
  // A web page, where an API was expected.
  if (ok) throw statusFailure(url, 404, '');
  if (status === 407) throw unreachable(url, proxy, new Error('407 Proxy Authentication Required'));
  if (status < 400) {
    throw new Refusal(
      'model_unavailable',
      msg`${url} redirects elsewhere, and a request goes only to the endpoint that you named.`,
      msg`If you trust the new address, enter it as the endpoint.`,
      headers.get('location')?.split('?')[0],
    );
  }
  // Some endpoints repeat a wrong key in their error.
  return new Response(key ? reason.replaceAll(key, '***') : reason, { status, headers });
}
