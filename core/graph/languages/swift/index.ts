import type { Language, ModuleResolver, Project } from '../../language';
import { InferringWalker } from '../inferring-walker';
import { callRules } from './calls';
import { declarationRules } from './declarations';
import { expressionRules } from './expressions';
import { patternRules } from './patterns';
import { preprocess } from './preprocess';
import { stubs } from './stubs';
import { typeRules } from './types';

const rules = { ...declarationRules, ...typeRules, ...patternRules, ...callRules, ...expressionRules };

/** A module is in the repository if a folder or a package has its name. */
function modules({ paths, manifests }: Project): ModuleResolver {
  const folders = [...paths].flatMap((path) => (path.endsWith('.swift') ? path.split('/').slice(0, -1) : []));
  const targets = [...manifests.values()].flatMap((text) =>
    Array.from(text.matchAll(/\.(?:target|library)\(\s*name:\s*"([^"]+)"/g), ([, name]) => name),
  );
  const own = new Set([...folders, ...targets]);
  return { resolveModule: (name) => (own.has(name) ? { namespace: '' } : 'external') };
}

export const swift: Language = {
  name: 'swift',
  version: 3,
  grammars: { '.swift': 'swift' },
  preprocess,
  extract: (root, facts) => new InferringWalker(facts, rules).values(root),
  modules,
  manifests: /(?:^|\/)Package\.swift$/,
  isTest: (path) => /(?:^|\/)[\w ]*Tests\/.*\.swift$|(?:Tests?|Spec)\.swift$/.test(path),
  // Only an Xcode project knows its targets, so all product code is one module. Nothing imports tests or examples.
  namespaceOf: (path) => /^(?:Examples\/[^/]+|[^/]*(?:Tests|Example|Demo))\//.exec(path)?.[0] ?? '',
  implicitThis: true,
  universalMembers: /^(?:init|map|flatMap|none|some|rawValue|hashValue)$/,
  stubs,
};
