import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fuzzing, oddPath, textOf } from '../../testing/fuzz';
import { sandbox } from '../../testing/isolate';
import { Refusal } from '../schemas/refusal';
import { pathMatcher } from './path-patterns';
import { isProtectedBranch, readTeamRules } from './team-rules';
import { openRepository } from './trust';

const keys = [
  'deny: ',
  'readOnly: ',
  'protectedBranches: ',
  'verification:\n  ',
  'env: ',
  'hooks: ',
  'link: ',
  'test: ',
  '__proto__: ',
  '<<: ',
];
const signs = [
  '\n',
  '\n  ',
  '- ',
  ', ',
  '? ',
  '&a ',
  '*a',
  '*b',
  '!!set ',
  '---\n',
  '**',
  '..',
  '[:alpha:]',
  'z-a',
  '\uFEFF',
  ...'[]{}"\'\\|>#!@+()/,x \t\0',
];
const pattern = textOf(signs, { minLength: 1, maxLength: 6 });

async function rulesReader() {
  const project = sandbox.repository();
  const repository = await openRepository(project.root);
  return (text: string) => {
    project.write({ 'gitmanager.yaml': text });
    return readTeamRules(repository).catch((error) => {
      expect(Refusal.from(error)).toMatchObject({
        code: 'invalid_settings',
        message: expect.stringMatching(/line \d/),
      });
      return null;
    });
  };
}

test('any gitmanager.yaml gives rules that can be applied, or a refusal with its line', async () => {
  const read = await rulesReader();
  const entry = fc.tuple(
    fc.constantFrom(...keys),
    fc.oneof(
      textOf([...keys, ...signs], { maxLength: 6 }),
      pattern.map((text) => JSON.stringify(text)),
    ),
  );
  const property = fc.asyncProperty(fc.array(entry, { minLength: 1, maxLength: 3 }), async (entries) => {
    const rules = await read(entries.map((parts) => parts.join('')).join('\n'));
    if (!rules) return;
    expect(pathMatcher([...rules.deny, ...rules.readOnly])('a/b')).toBeTypeOf('boolean');
    expect(isProtectedBranch(rules, 'main')).toBeTypeOf('boolean');
  });
  await fc.assert(property, fuzzing(500));
});

test("a rule that is a file's own path denies it, unless it is refused", async () => {
  const read = await rulesReader();
  const property = fc.asyncProperty(
    oddPath.filter((path) => path === path.trim() && !path.includes('\\')),
    async (path) => {
      const rules = await read(`deny: [${JSON.stringify(path)}]`);
      expect(!rules || pathMatcher(rules.deny)(path)).toBe(true);
    },
  );
  await fc.assert(property, fuzzing(500));
});
