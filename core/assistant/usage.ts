import type { SentRequest, TokenUsage } from '../schemas/model';

/** Adds up the tokens of some requests. Returns `null` if the endpoint reported none. */
export function totalTokens(requests: readonly SentRequest[]): TokenUsage | null {
  const counts = requests.flatMap(({ tokens }) => tokens ?? []);
  const sum = (kind: keyof TokenUsage) => counts.reduce((total, tokens) => total + tokens[kind], 0);
  return counts.length > 0 ? { input: sum('input'), output: sum('output'), cached: sum('cached') } : null;
}

/** Returns the requests and their token usage in the form that `--json` prints. */
export function sentAsJson(requests: readonly SentRequest[]) {
  const readable = requests.map((request) => ({ ...request, body: JSON.parse(request.body) }));
  return { tokens: totalTokens(requests), requests: readable };
}
