import type { Language } from '../../language';
import { definitionRules } from './definitions';
import { expressionRules } from './expressions';
import { pythonModules } from './modules';
import { statementRules } from './statements';
import { PythonWalker } from './walker';

const rules = { ...definitionRules, ...statementRules, ...expressionRules };

export const python: Language = {
  name: 'python',
  version: 4,
  grammars: { '.py': 'python' },
  extract: (root, facts) => new PythonWalker(facts, rules).value(root),
  followsAssignments: true,
  modules: pythonModules,
  isTest: (path) => /(^|\/)(tests?\/|test_[^/]*$|(conftest|tests)\.py$)|_test\.py$/.test(path),
};
