import type { Language } from '../../language';
import { isBuiltIn, universalMembers } from './built-ins';
import { declarationRules } from './declarations';
import { expressionRules } from './expressions';
import { stubs } from './stubs';
import { typeRules } from './types';
import { JavaWalker } from './walker';

const rules = { ...declarationRules, ...typeRules, ...expressionRules };

export const java: Language = {
  name: 'java',
  version: 4,
  grammars: { '.java': 'java' },
  extract: (root, facts) => new JavaWalker(facts, rules).value(root),
  modules: () => ({ resolveModule: (namespace) => ({ namespace }) }),
  isTest: (path) => /(^|\/)tests?\/|(Tests?|[a-z]IT)\.java$/.test(path),
  implicitThis: true,
  overloadsByType: true,
  isBuiltIn,
  universalMembers,
  plainBases: /^(?:Serializable|Cloneable|Comparable|Enum)$/,
  stubs,
};
