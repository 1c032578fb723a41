import { kubernetesRule } from './secret-rules/kubernetes';
import { logInRules } from './secret-rules/logins';
import { namedValueRule } from './secret-rules/named-values';
import { privateKeyRules } from './secret-rules/private-keys';
import type { Span, TextKind } from './secret-rules/rule';
import { tokenRule } from './secret-rules/tokens';

/** What stands in for a secret, or for one line of a private key. */
export const secretMask = '[masked secret]';

const rules = [tokenRule, ...privateKeyRules, ...logInRules, kubernetesRule, namedValueRule];

/** For ripgrep: a file that matches none of these holds nothing to mask. */
export const secretExpressions = rules.map(({ screen }) => `(?-u:${screen})`);

/** Every key, token and password that is known by its form, its name or its place. In order, and apart. */
export function findSecrets(text: string, kind: TextKind): Span[] {
  const found = rules.flatMap((rule) => [...rule.find(text, kind)]);
  const spans: Span[] = [];
  for (const span of found.sort((one, other) => one.start - other.start)) {
    const last = spans.at(-1);
    if (last && span.start <= last.end) last.end = Math.max(last.end, span.end);
    else spans.push(span);
  }
  return spans;
}

/** The text without its keys, tokens and passwords. Give it a whole text: half a token is not known for one. */
export function maskSecrets(text: string, kind: TextKind): string {
  let [masked, from] = ['', 0];
  for (const { start, end } of findSecrets(text, kind)) {
    masked += text.slice(from, start) + secretMask;
    from = end;
  }
  return masked + text.slice(from);
}
