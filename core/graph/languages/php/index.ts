import type { Language } from '../../language';
import { declarationRules } from './declarations';
import { expressionRules } from './expressions';
import { phpModules } from './modules';
import { namespaceRules } from './namespaces';
import { typeRules } from './types';
import { PhpWalker } from './walker';

const rules = { ...namespaceRules, ...declarationRules, ...typeRules, ...expressionRules };

export const php: Language = {
  name: 'php',
  version: 3,
  grammars: { '.php': 'php' },
  extract: (root, facts) => new PhpWalker(facts, rules).value(root),
  modules: phpModules,
  manifests: /(^|\/)composer\.json$/,
  ignoresCase: true,
  isTest: (path) => /(^|\/)[tT]ests?\/|Test\.php$/.test(path),
};
