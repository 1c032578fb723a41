import { posix } from 'node:path';
import type { Language } from '../../language';
import { declarationRules } from './declarations';
import { expressionRules } from './expressions';
import { goModules } from './modules';
import { statementRules } from './statements';
import { typeRules } from './types';
import { GoWalker } from './walker';

const rules = { ...declarationRules, ...typeRules, ...statementRules, ...expressionRules };

export const go: Language = {
  name: 'go',
  version: 3,
  grammars: { '.go': 'go' },
  extract: (root, facts) => new GoWalker(facts, rules).value(root),
  modules: goModules,
  manifests: /(^|\/)go\.mod$/,
  // A namespace is dotted, and folders do not nest as namespaces do.
  namespaceOf: (path) => `/${posix.dirname(path).replaceAll('.', '\0')}`,
  isTest: (path) => path.endsWith('_test.go'),
  structural: true,
};
