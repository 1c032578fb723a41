import { posix } from 'node:path';
import { type Message, msg } from '../schemas/message';
import type { Refusal } from '../schemas/refusal';
import { type CheckKind, checkKinds } from '../schemas/verification';

const commandKinds = checkKinds.filter((kind) => kind !== 'hook');
const knownKeys = [...commandKinds, 'hooks', 'env', 'link'];

/** The `verification` part of `gitmanager.yaml`. */
export interface VerificationRules {
  /** An empty command switches that check off. */
  commands: Partial<Record<CheckKind, string>>;
  hooks: string[];
  env: Record<string, string>;
  link?: string[];
}

export const noVerificationRules: VerificationRules = { commands: {}, hooks: [], env: {} };

export async function readVerificationRules(
  section: unknown,
  resolved: (node: unknown) => unknown,
  mistake: (node: unknown, problem: Message) => Refusal,
): Promise<VerificationRules> {
  const { isMap, isScalar, isSeq } = await import('yaml');

  function textOf(node: unknown): string {
    const value = resolved(node);
    const text = isScalar(value) ? String(value.value ?? '').trim() : value ? null : '';
    if (text === null || text.includes('\0')) throw mistake(node, msg`Give one piece of text, in quotes.`);
    return text;
  }

  function itemsOf(node: unknown): unknown[] {
    const value = resolved(node);
    return (isSeq(value) ? value.items : [node]).filter(textOf);
  }

  function pairsOf(node: unknown) {
    const value = resolved(node);
    if (isMap(value)) return value.items;
    if (isSeq(value) || textOf(node)) throw mistake(node, msg`Write each as a name, a colon and a value.`);
    return [];
  }

  function variableOf(node: unknown): string {
    if (/^[a-z_]\w*$/i.test(textOf(node))) return textOf(node);
    throw mistake(node, msg`${textOf(node)} is not the name of an environment variable.`);
  }

  function linkOf(node: unknown): string {
    const path = posix.normalize(textOf(node).replaceAll('\\', '/')).replace(/(?<=.)\/$/, '');
    if (!/^(?:\/|[a-z]:|\.\.?(?:\/|$))|(?:^|\/)\.git(?:\/|$)/i.test(path)) return path;
    throw mistake(node, msg`A link names an ignored folder inside the repository.`);
  }

  const rules = structuredClone(noVerificationRules);
  for (const { key, value } of pairsOf(section)) {
    const name = textOf(key);
    const kind = commandKinds.find((candidate) => candidate === name);
    if (kind) rules.commands[kind] = textOf(value).replace(/^(?:false|null|~)$/, '');
    else if (name === 'hooks') rules.hooks = itemsOf(value).map(textOf);
    else if (name === 'link') rules.link = itemsOf(value).map(linkOf);
    else if (name === 'env') {
      rules.env = Object.fromEntries(
        pairsOf(value).map((pair) => [variableOf(pair.key), textOf(pair.value)]),
      );
    } else throw mistake(key, msg`There is no rule named ${name}. The rules are: ${knownKeys.join(', ')}.`);
  }
  return rules;
}
