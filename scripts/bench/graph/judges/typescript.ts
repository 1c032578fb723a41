import { createRequire } from 'node:module';
import { dirname, relative, resolve, sep } from 'node:path';
import type { TestRepository } from '../../../../testing/sandbox';
import { trackedFiles } from '../project';
import { type Report, reachable } from './report';

// TypeScript 7, which builds this project, has no compiler API, and so no types for one.
interface Node {
  parent: Node;
  name?: Node;
  propertyName?: Node;
  argumentExpression?: Node;
  body?: Node;
  initializer?: Node;
  expression?: Node;
  tag?: Node;
  tagName?: Node;
  heritageClauses?: { types: Node[] }[];
  text?: string;
  getStart(): number;
  getSourceFile(): SourceFile;
  forEachChild(visit: (child: Node) => void): void;
}

interface SourceFile extends Node {
  fileName: string;
  getLineAndCharacterOfPosition(position: number): { line: number };
}

interface CompilerSymbol {
  flags: number;
  declarations?: Node[];
}

interface Type {
  symbol?: CompilerSymbol;
  types?: Type[];
}

interface Config {
  options: object;
  fileNames: string[];
  projectReferences?: object[];
}

function nodesIn(node: Node, nodes: Node[] = []): Node[] {
  nodes.push(node);
  node.forEachChild((child) => void nodesIn(child, nodes));
  return nodes;
}

/**
 * Asks the type checker of the TypeScript 5 or 6 in the folder `compiler`. The root `tsconfig.json` and those
 * that it references make one program.
 */
export function askTypeScript(project: TestRepository, compiler: string): Report {
  const ts = createRequire(import.meta.url)(resolve(compiler));
  const readConfig = (path: string): Config =>
    ts.parseJsonConfigFileContent(ts.readConfigFile(path, ts.sys.readFile).config, ts.sys, dirname(path));
  const root = readConfig(project.path('tsconfig.json'));
  const referenced = root.projectReferences?.map((reference) =>
    readConfig(ts.resolveProjectReferencePath(reference)),
  );
  const configs = [root, ...(referenced ?? [])].filter(({ fileNames }) => fileNames.length > 0);
  const program = ts.createProgram(
    configs.flatMap(({ fileNames }) => fileNames),
    { types: ['*'], ...configs[0]?.options },
  );
  const checker = program.getTypeChecker();
  const pathOf = (file: SourceFile) => relative(project.root, file.fileName).replaceAll(sep, '/');
  const placeOf = (name: Node) => ({
    name: name.text ?? '',
    path: pathOf(name.getSourceFile()),
    line: name.getSourceFile().getLineAndCharacterOfPosition(name.getStart()).line + 1,
  });
  const optionsOf = (type: Type | undefined): Type[] =>
    type?.types?.flatMap(optionsOf) ?? (type ? [type] : []);
  const membersOf = (type: Type | undefined, name: Node | undefined): Node[] =>
    optionsOf(type).flatMap(
      (option) => checker.getPropertyOfType(option, name?.text ?? '')?.declarations ?? [],
    );

  function isFunction(node: Node): boolean {
    if (!node.name || !ts.isMemberName(node.name)) return false;
    if (ts.isFunctionDeclaration(node) || ts.isMethodDeclaration(node)) return node.body !== undefined;
    const value = (ts.isVariableDeclaration(node) || ts.isPropertyDeclaration(node)) && node.initializer;
    return Boolean(value && (ts.isArrowFunction(value) || ts.isFunctionExpression(value)));
  }

  function nameIn(node: Node | undefined): Node | undefined {
    if (!node || ts.isMemberName(node) || ts.isStringLiteralLike(node)) return node;
    if (ts.isPropertyAccessExpression(node)) return node.name;
    if (ts.isElementAccessExpression(node))
      return ts.isStringLiteralLike(node.argumentExpression) ? node.argumentExpression : undefined;
    return ts.isNonNullExpression(node) || ts.isParenthesizedExpression(node) || ts.isAsExpression(node)
      ? nameIn(node.expression)
      : undefined;
  }

  function declarationsOf(symbol: CompilerSymbol | undefined): Node[] {
    const isAlias = symbol && symbol.flags & ts.SymbolFlags.Alias;
    return (isAlias ? checker.getAliasedSymbol(symbol) : symbol)?.declarations ?? [];
  }
  const declarationsAt = (name: Node | undefined) =>
    declarationsOf(name && checker.getSymbolAtLocation(name));

  /** Returns what a declaration is another name for: `{ a }`, `{ b: a }`, `const { a } = b` and `const b = a`. */
  function originalsOf(node: Node): Node[] {
    if (ts.isShorthandPropertyAssignment(node))
      return declarationsOf(checker.getShorthandAssignmentValueSymbol(node));
    if (ts.isBindingElement(node) && ts.isObjectBindingPattern(node.parent))
      return membersOf(checker.getTypeAtLocation(node.parent), node.propertyName ?? node.name);
    const isAlias = ts.isPropertyAssignment(node) || (ts.isVariableDeclaration(node) && ts.isVarConst(node));
    return isAlias ? declarationsAt(nameIn(node.initializer)) : [];
  }

  const baseTypesOf = (type: Node): Type[] =>
    (type.heritageClauses ?? []).flatMap(({ types }) => types.map((base) => checker.getTypeAtLocation(base)));
  const ancestorsOf = (type: Node) =>
    reachable(type, (one) => baseTypesOf(one).flatMap(({ symbol }) => symbol?.declarations ?? []));

  /** Returns the members that a member overrides or implements. An object literal implements its contextual type. */
  function overriddenBy({ parent, name }: Node): Node[] {
    const bases = ts.isObjectLiteralExpression(parent)
      ? [checker.getContextualType(parent)]
      : baseTypesOf(parent);
    return bases.flatMap((base) => membersOf(base, name));
  }

  const tracked = new Set(trackedFiles(project));
  const files: SourceFile[] = program
    .getSourceFiles()
    .filter((file: SourceFile) => tracked.has(pathOf(file)));
  const nodes = files.flatMap((file) => nodesIn(file));
  const functions = nodes.filter(isFunction);
  const classes = nodes.filter((node) => ts.isClassLike(node)).map(ancestorsOf);
  const overrides = Map.groupBy(
    functions.flatMap((method) =>
      [...reachable(method, overriddenBy)].slice(1).map((base) => ({ base, method })),
    ),
    ({ base }) => base,
  );

  /** A receiver of a class type can have an override only if one class extends both its type and the override's. */
  function mayHave(receiver: Node | undefined, { parent }: Node): boolean {
    if (!receiver || !ts.isClassLike(parent)) return true;
    if (ts.isSuperProperty(receiver.parent)) return false;
    return optionsOf(
      checker.getApparentType(checker.getNonNullableType(checker.getTypeAtLocation(receiver))),
    ).some(({ symbol }) => {
      const type = symbol?.declarations?.find((node) => ts.isClassLike(node));
      return !type || classes.some((ancestors) => ancestors.has(type) && ancestors.has(parent));
    });
  }

  /** The compiler does not say whether `memo(Card)` runs its argument, nor whether a field keeps its first function. */
  function isWrapped(node: Node): boolean {
    const value = ts.isExportAssignment(node) ? node.expression : node.initializer;
    return (
      value !== undefined &&
      (ts.isCallExpression(value) || (ts.isPropertyDeclaration(node) && nameIn(value) !== undefined))
    );
  }

  function callAt(written: Node) {
    const receiver = written.parent.expression === written ? undefined : written.parent.expression;
    // `f.call(…)` and `f.apply(…)` call `f`.
    const isIndirect = declarationsAt(written).some(({ parent }) =>
      /^(Callable)?Function$/.test(parent?.name?.text ?? ''),
    );
    const name = (isIndirect && /^(call|apply)$/.test(written.text ?? '') && nameIn(receiver)) || written;
    const declared = declarationsAt(name).flatMap((node) => [...reachable(node, originalsOf)]);
    const dispatched = declared
      .filter((node) => tracked.has(pathOf(node.getSourceFile())))
      .flatMap((node) => overrides.get(node) ?? [])
      .flatMap(({ method }) => (mayHave(name === written ? receiver : undefined, method) ? method : []));
    const targets = [...declared.filter(isFunction), ...dispatched].map((node) => placeOf(node.name ?? node));
    return { ...placeOf(name), targets: declared.length === 0 || declared.some(isWrapped) ? null : targets };
  }

  return {
    files: files.map(pathOf),
    functions: functions.map((node) => placeOf(node.name ?? node)),
    calls: nodes
      .flatMap(
        (node) =>
          (ts.isCallLikeExpression(node) && nameIn(node.expression ?? node.tag ?? node.tagName)) || [],
      )
      .map(callAt),
  };
}
