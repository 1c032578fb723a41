import { posix } from 'node:path';
import type { Language, ModuleResolver, Project } from '../../language';
import { stubsFor } from '../stub-text';
import { declarationRules } from './declarations';
import { expressionRules } from './expressions';
import { functionRules } from './functions';
import { typeRules } from './types';
import { CppWalker } from './walker';

const rules = { ...declarationRules, ...functionRules, ...typeRules, ...expressionRules };

/**
 * Resolves includes. The build's include path is not known, so it takes the header beside the file, or else
 * the only header whose path matches.
 */
function modules({ paths }: Project): ModuleResolver {
  const byName = Map.groupBy(paths, (path) => posix.basename(path));
  return {
    resolveModule(specifier, from) {
      const header = specifier.slice(1, -1);
      const isQuoted = specifier.startsWith('"');
      const beside = posix.join(from, '..', header);
      if (isQuoted && paths.has(beside)) return { paths: [beside] };
      if (paths.has(header)) return { paths: [header] };
      const ending = isQuoted || header.includes('/') ? `/${header}` : `/include/${header}`;
      const fitting = byName.get(posix.basename(header))?.filter((path) => `/${path}`.endsWith(ending)) ?? [];
      return fitting.length === 1 ? { paths: fitting } : 'external';
    },
  };
}

/** Matches macros that decorate a declaration, which the grammar would mistake for its name or type. */
const decorations = new RegExp(
  [
    /\b[A-Z][A-Z\d_]+(?<=\b(?:class|struct) +\w+)(?= +(?!final\b)\w+\s*(?:final\s*)?[:{])/,
    /\b[A-Z][A-Z\d_]*_(?:EXPORT|API)(?= +\w)(?<!#.*)/,
    /\b[A-Z_]*(?:GUARDED_BY|LOCKS_REQUIRED|LOCKS_EXCLUDED|LOCK_FUNCTION|EXCLUSIVE_LOCK)\([^()]*\)(?<!#.*)/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);

const stubs = `
${stubsFor('unique_ptr shared_ptr optional', 'template <class T> class # { T operator->(); T get(); T release(); T value(); };')}
${stubsFor('vector deque list stack queue', 'template <class T> class # { T at(); T front(); T back(); T top(); };')}
template <class T> unique_ptr<T> make_unique();
template <class T> shared_ptr<T> make_shared();
template <class T> T move(T value);
`;

export const cpp: Language = {
  name: 'cpp',
  version: 3,
  grammars: Object.fromEntries(
    '.c .h .cc .cpp .cxx .hh .hpp .hxx'.split(' ').map((extension) => [extension, 'cpp']),
  ),
  extract: (root, facts) => new CppWalker(facts, rules).value(root),
  preprocess: (source) => source.replace(decorations, (macro) => macro.replace(/./g, ' ')),
  modules,
  includes: true,
  virtual: /\b(?:virtual|override|final)\b/,
  isTest: (path) => /(^|\/)tests?\/|(^|[/_-])(unit)?tests?\.\w+$|(^|\/)test_[^/]+$/.test(path),
  implicitThis: true,
  stubs,
};
