import type { SentRequest, Tokens } from '../schemas/model';

/** `null` when the endpoint counted none. */
export function totalTokens(requests: readonly SentRequest[]): Tokens | null {
  const counts = requests.flatMap(({ tokens }) => tokens ?? []);
  const sum = (kind: keyof Tokens) => counts.reduce((total, tokens) => total + tokens[kind], 0);
  return counts.length > 0 ? { input: sum('input'), output: sum('output'), cached: sum('cached') } : null;
}

/** What was sent and what it cost, for `--json`. */
export function sentAsJson(requests: readonly SentRequest[]) {
  const readable = requests.map((request) => ({ ...request, body: JSON.parse(request.body) }));
  return { tokens: totalTokens(requests), requests: readable };
}
