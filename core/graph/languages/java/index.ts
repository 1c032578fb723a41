import type { Language } from '../../language';
import { TypedWalker } from '../typed-walker';
import { declarationRules } from './declarations';
import { expressionRules } from './expressions';
import { stubs } from './stubs';
import { typeRules } from './types';

const rules = { ...declarationRules, ...typeRules, ...expressionRules };

export const java: Language = {
  name: 'java',
  version: 3,
  grammars: { '.java': 'java' },
  extract: (root, facts) => new TypedWalker(facts, rules).value(root),
  modules: () => ({ resolveModule: (namespace) => ({ namespace }) }),
  isTest: (path) => /(^|\/)tests?\/|(Tests?|[a-z]IT)\.java$/.test(path),
  implicitThis: true,
  stubs,
};
