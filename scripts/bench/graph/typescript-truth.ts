import { createRequire } from 'node:module';
import { dirname, relative, resolve, sep } from 'node:path';
import type { TestRepository } from '../../../testing/sandbox';
import { type GroundTruth, sampleOf } from './truth';

// TypeScript 7, which builds this project, has no language service API, and so no types for one.
interface Node {
  parent: Node;
  name?: Node;
  body?: Node;
  initializer?: Node;
  expression?: Node;
  tag?: Node;
  tagName?: Node;
  getText(): string;
  getStart(): number;
  forEachChild(visit: (child: Node) => void): void;
}

interface SourceFile extends Node {
  fileName: string;
  getLineAndCharacterOfPosition(position: number): { line: number };
}

interface Config {
  options: object;
  fileNames: string[];
  projectReferences?: object[];
}

/**
 * Find-references, with the TypeScript 5 or 6 in the folder `compiler`. The root `tsconfig.json` and those
 * that it references make one program.
 */
export function typescriptTruth(project: TestRepository, compiler: string): GroundTruth {
  const ts = createRequire(import.meta.url)(resolve(compiler));
  const readConfig = (path: string): Config =>
    ts.parseJsonConfigFileContent(ts.readConfigFile(path, ts.sys.readFile).config, ts.sys, dirname(path));
  const root = readConfig(project.path('tsconfig.json'));
  const referenced = root.projectReferences?.map((reference) =>
    readConfig(ts.resolveProjectReferencePath(reference)),
  );
  const configs = [root, ...(referenced ?? [])].filter(({ fileNames }) => fileNames.length > 0);
  const service = ts.createLanguageService({
    ...ts.sys,
    useCaseSensitiveFileNames: () => ts.sys.useCaseSensitiveFileNames,
    getCurrentDirectory: () => project.root,
    getCompilationSettings: () => configs[0]?.options,
    getDefaultLibFileName: ts.getDefaultLibFilePath,
    getScriptFileNames: () => configs.flatMap(({ fileNames }) => fileNames),
    getScriptVersion: () => '1',
    getScriptSnapshot: (path: string) => ts.ScriptSnapshot.fromString(ts.sys.readFile(path) ?? ''),
  });
  const program = service.getProgram();
  const pathOf = (file: SourceFile) => relative(project.root, file.fileName).replaceAll(sep, '/');
  const placeOf = (file: SourceFile, position: number) => ({
    path: pathOf(file),
    line: file.getLineAndCharacterOfPosition(position).line + 1,
  });

  function isFunction(node: Node): boolean {
    if (ts.isFunctionDeclaration(node) || ts.isMethodDeclaration(node)) return node.body !== undefined;
    const value = (ts.isVariableDeclaration(node) || ts.isPropertyDeclaration(node)) && node.initializer;
    return Boolean(value && (ts.isArrowFunction(value) || ts.isFunctionExpression(value)));
  }

  function isCalled(node: Node): boolean {
    const { parent } = node;
    if (!parent) return false;
    if (ts.isPropertyAccessExpression(parent)) return parent.name === node && isCalled(parent);
    if (ts.isNonNullExpression(parent) || ts.isParenthesizedExpression(parent)) return isCalled(parent);
    return ts.isCallLikeExpression(parent) && [parent.expression, parent.tag, parent.tagName].includes(node);
  }

  function namesIn(node: Node, names: Node[] = []): Node[] {
    if (node.name && ts.isMemberName(node.name) && isFunction(node)) names.push(node.name);
    node.forEachChild((child) => void namesIn(child, names));
    return names;
  }

  function callsOf(file: SourceFile, position: number) {
    const references: { fileName: string; textSpan: { start: number } }[] =
      service.getReferencesAtPosition(file.fileName, position) ?? [];
    return references.flatMap(({ fileName, textSpan: { start } }) => {
      const caller: SourceFile = program.getSourceFile(fileName);
      return isCalled(ts.getTouchingPropertyName(caller, start)) ? [placeOf(caller, start)] : [];
    });
  }

  const tracked = new Set(project.git('ls-files', '-z').split('\0'));
  const files: SourceFile[] = program
    .getSourceFiles()
    .filter((file: SourceFile) => tracked.has(pathOf(file)));
  const functions = files.flatMap((file) =>
    namesIn(file).map((node) => ({ name: node.getText(), ...placeOf(file, node.getStart()), file, node })),
  );
  return {
    files: files.map(pathOf),
    functions: sampleOf(functions).map(({ file, node, ...callee }) => ({
      ...callee,
      calls: callsOf(file, node.getStart()),
    })),
  };
}
