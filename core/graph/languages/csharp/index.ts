import { posix } from 'node:path';
import type { Language, ModuleResolver, Project } from '../../language';
import { TypedWalker } from '../typed-walker';
import { declarationRules } from './declarations';
import { expressionRules } from './expressions';
import { globalUsings, namespaceRules } from './namespaces';
import { stubs } from './stubs';

const rules = { ...namespaceRules, ...declarationRules, ...expressionRules };

/**
 * Resolves `using` directives. A `global using` is looked for only in the conventional files: the project's
 * `…Usings.cs` or `Program.cs`.
 */
function modules({ paths, manifests }: Project): ModuleResolver {
  const folders = [...manifests.keys()]
    .filter((path) => path.endsWith('.csproj'))
    .map((path) => path.slice(0, -posix.basename(path).length))
    .sort((a, b) => b.length - a.length);
  const projectOf = (path: string) => folders.find((folder) => path.startsWith(folder));
  const holders = Map.groupBy(
    [...paths].filter((path) => /(usings?|imports|\bprogram)\.cs$/i.test(path)),
    projectOf,
  );
  return {
    resolveModule: (specifier, from) =>
      specifier === globalUsings ? { paths: holders.get(projectOf(from)) ?? [] } : { namespace: specifier },
  };
}

export const csharp: Language = {
  name: 'csharp',
  version: 5,
  grammars: { '.cs': 'c-sharp' },
  extract: (root, facts) => new TypedWalker(facts, rules).value(root),
  modules,
  manifests: /\.csproj$/,
  isTest: (path) => /(^|\/)tests?\/|Tests?(\/|\.cs$)/.test(path),
  implicitThis: true,
  virtual: /\b(?:virtual|abstract|override)\b/,
  stubs,
};
