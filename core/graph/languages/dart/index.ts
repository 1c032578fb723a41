import type { Language } from '../../language';
import { walkChain } from './chains';
import { declarationRules, defineMembers } from './declarations';
import { expressionRules } from './expressions';
import { exportDeclarations, libraryRules, modules } from './libraries';
import { preprocess } from './preprocess';
import { stubs } from './stubs';
import { DartWalker } from './walker';

const rules = { ...libraryRules, ...declarationRules, ...expressionRules };

export const dart: Language = {
  name: 'dart',
  version: 2,
  grammars: { '.dart': 'dart' },
  preprocess,
  extract(root, facts) {
    facts.facts.exports = facts.newScope();
    defineMembers(new DartWalker(facts, rules, walkChain), root);
    exportDeclarations(facts);
  },
  modules,
  manifests: /(?:^|\/)pubspec\.yaml$/,
  isTest: (path) => /(?:^|\/)(?:integration_test|test|test_driver)\/.*\.dart$|_test\.dart$/.test(path),
  implicitThis: true,
  narrows: true,
  universalMembers: /^(?:toString|hashCode|runtimeType|noSuchMethod|call)$/,
  stubs,
};
