import { statusFailure } from '../../core/assistant/endpoint-failure';
import { msg } from '../../core/schemas/message';
import { Refusal } from '../../core/schemas/refusal';
import { findKey } from './keys';

function unreachable(url: string, error: unknown): Refusal {
  const { cause } = error as { cause?: NodeJS.ErrnoException };
  return new Refusal(
    'model_unavailable',
    msg`${url} could not be reached.`,
    msg`Check that the server is running and that the URL is right, then try again.`,
    cause?.message || cause?.code,
  );
}

/** Sends one request, with the key, to a path under an endpoint. Without a body it is a GET. */
export async function sendToEndpoint(
  url: string,
  path: string,
  request: { body?: string; signal: AbortSignal },
): Promise<Response> {
  const { key } = await findKey(url);
  const response = await fetch(url + path, {
    ...request,
    method: request.body ? 'POST' : 'GET',
    headers: { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) },
    redirect: 'manual',
  }).catch((error) => {
    throw request.signal.reason?.name === 'AbortError' ? error : unreachable(url, error);
  });
  const { ok, status, headers, body } = response;
  if (ok && body && !headers.get('content-type')?.includes('html')) return response;
  const reason = await response.text();
  // A web page, where an API was expected.
  if (ok) throw statusFailure(url, 404, '');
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
