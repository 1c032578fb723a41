import type { Language } from '../../language';
import { expressionRules } from './expressions';
import { importRules } from './imports';
import { itemRules } from './items';
import { macroRules } from './macros';
import { rustModules } from './modules';
import { stubs } from './stubs';
import { typeRules } from './types';
import { RustWalker } from './walker';

const rules = { ...importRules, ...itemRules, ...typeRules, ...expressionRules, ...macroRules };

export const rust: Language = {
  name: 'rust',
  version: 3,
  grammars: { '.rs': 'rust' },
  extract: (root, facts) => new RustWalker(facts, rules).value(root),
  modules: rustModules,
  manifests: /(^|\/)Cargo\.toml$/,
  isTest: (path) => /(^|\/)(tests\/|benches\/|tests?\.rs$)/.test(path),
  wrappers: ['Box', 'Rc', 'Arc', 'Pin', 'Cow', 'Ref', 'RefMut', 'MutexGuard'],
  stubs,
};
