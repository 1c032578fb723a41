import { readdir } from 'node:fs/promises';
import { listConfig } from '../git/config/list';
import type { Repository } from '../git/repository';
import { type Message, msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import { interpretBranches, interpretPaths, type PatternContext } from './lenient-patterns';
import { readVerificationRules, type VerificationRules } from './verification-rules';

export const rulesFileName = 'gitmanager.yaml';
export const ruleNames = ['deny', 'readOnly', 'protectedBranches'] as const;
const knownKeys: readonly string[] = [...ruleNames, 'verification'];

/** What `gitmanager.yaml` adds to the user's own limits, as lists of patterns, and how edits are verified. */
export type TeamRules = Record<(typeof ruleNames)[number], string[]> & { verification?: VerificationRules };

export function noRules(): TeamRules {
  return { deny: [], readOnly: [], protectedBranches: [] };
}

export function mistake(line: number, problem: Message): Refusal {
  return new Refusal(
    'invalid_settings',
    msg`gitmanager.yaml has a mistake on line ${line}: ${problem}`,
    msg`Correct it. Until then, no tool reads any file.`,
  );
}

async function readPatternContext(repository: Repository, text: string): Promise<PatternContext> {
  const config = /protectedBranches[^/]*\//.test(text) ? await listConfig(repository) : [];
  return {
    root: repository.root,
    names: await readdir(repository.root),
    remotes: config.flatMap(({ key }) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? []),
  };
}

/** Parses `gitmanager.yaml`. Returns the rules that could be read, and the first mistake if there is one. */
export async function parseRules(repository: Repository, bytes: Buffer) {
  const { isAlias, isMap, isNode, isScalar, isSeq, parseDocument } = await import('yaml');
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)];
  const text = new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, '\n');
  const context = await readPatternContext(repository, text);
  const lineAt = (offset = 0) => text.slice(0, offset).split('\n').length;
  const mistakeAt = (node: unknown, problem: Message) =>
    mistake(lineAt(isNode(node) ? node.range?.[0] : 0), problem);
  const mistakes: Refusal[] = [];

  const wrongColon = /^(?:deny|readOnly|protectedBranches)(?:：|:\S| *=)/m.exec(text);
  if (wrongColon)
    mistakes.push(
      mistake(lineAt(wrongColon.index), msg`Put a plain colon and a space after the rule's name.`),
    );
  // With the failsafe schema, a branch called 1.10 or "no" stays text.
  const document = parseDocument(text, { schema: 'failsafe', prettyErrors: false });
  const [fault] = [...document.errors, ...document.warnings];
  if (fault) mistakes.push(mistake(lineAt(fault.pos[0]), msg`It is not valid YAML (${fault.message}).`));

  const resolved = (node: unknown) => (isAlias(node) ? node.resolve(document) : node);
  const patternsOf = (node: unknown, meant: typeof interpretPaths): string[] => {
    const value = resolved(node);
    return (isSeq(value) ? value.items : [node]).flatMap((item) => {
      const scalar = resolved(item);
      const { patterns, problem } = meant(isScalar(scalar) ? String(scalar.value ?? '').trim() : '', context);
      // YAML would fold several unquoted patterns into one.
      const isNoList =
        !isScalar(scalar) ||
        (!scalar.type?.startsWith('QUOTE') &&
          /[,;]\s|\n/.test(text.slice(scalar.range?.[0], scalar.range?.[1]).trim()));
      if (isNoList) mistakes.push(mistakeAt(item, msg`Give a list of patterns, each in quotes.`));
      if (problem) mistakes.push(mistakeAt(item, problem));
      return patterns;
    });
  };

  const rules = noRules();
  const { contents } = document;
  if (contents && !isMap(contents) && !(isScalar(contents) && !contents.value))
    mistakes.push(mistakeAt(contents, msg`Write each rule as a name, a colon and a list.`));
  for (const { key, value } of isMap(contents) ? contents.items : []) {
    const name = ruleNames.find((candidate) => candidate === String(key));
    if (name) {
      if (value)
        rules[name].push(
          ...patternsOf(value, name === 'protectedBranches' ? interpretBranches : interpretPaths),
        );
    } else if (String(key) === 'verification') {
      try {
        rules.verification = await readVerificationRules(value, resolved, mistakeAt);
      } catch (error) {
        mistakes.push(Refusal.from(error));
      }
    } else {
      const known = knownKeys.join(', ');
      mistakes.push(mistakeAt(key, msg`There is no rule named ${String(key)}. The rules are: ${known}.`));
    }
  }
  return { rules, mistake: mistakes[0] };
}
