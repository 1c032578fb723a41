import { lstat, readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Repository } from '../git/repository';
import { type Message, msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import { globExpression } from './path-patterns';
import { readVerificationRules, type VerificationRules } from './verification-rules';

const fileName = 'gitmanager.yaml';
const ruleNames = ['deny', 'readOnly', 'protectedBranches'] as const;
const knownKeys: readonly string[] = [...ruleNames, 'verification'];
const maxBytes = 1024 * 1024;

/** What `gitmanager.yaml` adds to the user's own limits, as lists of patterns, and how edits are verified. */
type TeamRules = Record<(typeof ruleNames)[number], string[]> & { verification?: VerificationRules };

function noRules(): TeamRules {
  return { deny: [], readOnly: [], protectedBranches: [] };
}

function mistake(line: number, problem: Message): Refusal {
  return new Refusal(
    'invalid_settings',
    msg`gitmanager.yaml has a mistake on line ${line}: ${problem}`,
    msg`Correct it. Until then, no tool reads any file.`,
  );
}

function patternProblem(pattern: string): Message | undefined {
  if (pattern.includes('\uFFFD')) return msg`This is not UTF-8 text. Save the file as UTF-8.`;
  if (pattern.startsWith('!')) return msg`A rule cannot make an exception with "!".`;
  if (/^[‘’“”]|[‘’“”]$/.test(pattern)) return msg`Use straight quotes around a pattern.`;
  if (/^[a-z]:[/\\]|(?:^|[/\\])\.\.(?:[/\\]|$)/i.test(pattern)) {
    return msg`A pattern starts at the repository root, and cannot leave it.`;
  }
  return undefined;
}

async function parseRules(text: string): Promise<TeamRules> {
  const { isAlias, isMap, isNode, isScalar, isSeq, parseDocument } = await import('yaml');
  const lineAt = (offset = 0) => text.slice(0, offset).split('\n').length;
  const lineOf = (node: unknown) => lineAt(isNode(node) ? node.range?.[0] : 0);
  // With the failsafe schema, a branch called 1.10 or "no" stays text.
  const document = parseDocument(text, { schema: 'failsafe', prettyErrors: false });
  const [fault] = [...document.errors, ...document.warnings];
  if (fault) throw mistake(lineAt(fault.pos[0]), msg`It is not valid YAML (${fault.message}).`);

  const resolved = (node: unknown) => (isAlias(node) ? node.resolve(document) : node);
  const patternsOf = (node: unknown): string[] => {
    const value = resolved(node);
    return (isSeq(value) ? value.items : [node]).flatMap((item) => {
      const scalar = resolved(item);
      if (!isScalar(scalar)) throw mistake(lineOf(item), msg`Give a list of patterns, each in quotes.`);
      const pattern = String(scalar.value ?? '').trim();
      // YAML would fold several unquoted patterns into one that matches nothing.
      const isSeveral =
        scalar.type !== 'QUOTE_DOUBLE' &&
        scalar.type !== 'QUOTE_SINGLE' &&
        /[,;]\s|\n/.test(text.slice(scalar.range?.[0], scalar.range?.[1]).trim());
      const problem = isSeveral ? msg`Give a list of patterns, each in quotes.` : patternProblem(pattern);
      if (problem) throw mistake(lineOf(item), problem);
      return pattern ? [pattern] : [];
    });
  };

  const rules = noRules();
  const { contents } = document;
  if (!contents || (isScalar(contents) && !contents.value)) return rules;
  if (!isMap(contents)) throw mistake(lineOf(contents), msg`Write each rule as a name, a colon and a list.`);
  for (const { key, value } of contents.items) {
    if (!knownKeys.includes(String(key))) {
      throw mistake(
        lineOf(key),
        msg`There is no rule named ${String(key)}. The rules are: ${knownKeys.join(', ')}.`,
      );
    }
    const name = ruleNames.find((candidate) => candidate === String(key));
    if (name && value) rules[name] = patternsOf(value);
    if (name) continue;
    rules.verification = await readVerificationRules(value, resolved, (node, problem) =>
      mistake(lineOf(node), problem),
    );
  }
  return rules;
}

/** The working tree's rules, read afresh. A mistake is refused, never skipped, since it may hide a limit. */
export async function readTeamRules({ root }: Repository): Promise<TeamRules> {
  const names = (await readdir(root)).filter((name) => /^\.?gitmanager\.ya?ml$/i.test(name));
  const [someName] = names;
  if (!someName) return noRules();
  if (!names.includes(fileName)) {
    throw new Refusal(
      'invalid_settings',
      msg`${someName} looks like the team's rules, under the wrong name.`,
      msg`Rename it to gitmanager.yaml. Until then, no tool reads any file.`,
    );
  }
  const path = join(root, fileName);
  const found = await lstat(path);
  if (!found.isFile() || found.size > maxBytes) {
    throw mistake(1, msg`It must be an ordinary file of at most 1 MB.`);
  }
  const bytes = await readFile(path);
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)];
  return parseRules(new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, '\n'));
}

export function isProtectedBranch({ protectedBranches }: TeamRules, branch: string): boolean {
  return protectedBranches.some((pattern) => globExpression(pattern, '').test(branch));
}
