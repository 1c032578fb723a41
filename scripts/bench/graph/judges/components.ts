import { resolve } from 'node:path';
import { vue } from '../../../../core/graph/languages/vue';
import type { TestRepository } from '../../../../testing/sandbox';
import { trackedFiles } from '../project';
import type { Declaration } from '../truth';
import { type GeneratedCode, generatorsIn } from './component-code';
import type { Report } from './report';

// TypeScript 7, which builds this project, has no compiler API, and so no types for one.
interface Node {
  parent: Node;
  name?: Node;
  body?: Node;
  text?: string;
  getStart(): number;
  getSourceFile(): Node & { fileName: string };
  forEachChild(visit: (child: Node) => void): void;
}

const nodesIn = (node: Node, nodes: Node[] = []): Node[] => {
  nodes.push(node);
  node.forEachChild((child) => void nodesIn(child, nodes));
  return nodes;
};

/** The text before the name of a handler or an action, which the framework calls. */
const handlerStart =
  /\s(?:(?:@|v-on:)[\w.:-]+="|on[\w:|]+="?\{)(?:[\w$]+\.)*$|\s(?:use|transition|in|out|animate):$/;

/**
 * Asks TypeScript about the code that vue-tsc or svelte-check generates for each component. Besides calls, it counts
 * a tag as a call of its component, and a handler that is only a name as a call of that function.
 */
export function askAboutComponents(project: TestRepository, packages: string): Report {
  const { ts, generate } = generatorsIn(packages);
  const tracked = trackedFiles(project);
  const files = tracked.filter((path) => /\.(?:vue|svelte)$/.test(path));
  const generated = new Map<string, GeneratedCode & { path: string }>();
  for (const path of files) {
    const code = generate(project.path(path), project.read(path));
    generated.set(project.path(path + code.extension), { ...code, path });
    project.write({ [path + code.extension]: code.text });
  }
  const scripts = new Map(
    tracked.filter((path) => /\.[jt]sx?$/.test(path)).map((path) => [project.path(path), path]),
  );
  const source = project.path('src');
  const paths = {
    '@/*': [`${source}/*`],
    '$lib/*': [`${source}/lib/*`],
    $lib: [`${source}/lib`],
    '*': [resolve(packages, '*')],
  };
  const options = {
    allowJs: true,
    noImplicitThis: true,
    jsx: 1,
    target: 99,
    module: 99,
    moduleResolution: 100,
    types: [],
    paths,
  };
  const shims = resolve(packages, 'svelte2tsx/svelte-shims-v4.d.ts');
  const program = ts.createProgram([...generated.keys(), ...scripts.keys(), shims], options);
  const checker = program.getTypeChecker();

  /** Returns where a name is in the project's own files, with the text before and after it on that line. */
  function placeOf(name: Node) {
    const { fileName } = name.getSourceFile();
    const code = generated.get(fileName);
    const [path, offset] = code
      ? [code.path, code.sourceOffset(name.getStart())]
      : [scripts.get(fileName), name.getStart()];
    if (path === undefined || offset === undefined) return undefined;
    const text = project.read(path);
    const [written = ''] = /^[\w$#]+/.exec(text.slice(offset, offset + 100)) ?? [];
    const before = text.slice(0, offset);
    const place = { name: written, path, line: before.split('\n').length };
    return {
      place,
      before: before.slice(-200),
      after: text.slice(offset + written.length, offset + written.length + 100),
    };
  }

  /** Returns the declaration of a function that has a body and a name, or is the value of a name. */
  function functionAt(node: Node): Declaration[] {
    const holder = ts.isVariableDeclaration(node.parent ?? node) ? node.parent : node;
    const isPlain = ts.isFunctionDeclaration(node) || ts.isMethodDeclaration(node) || holder !== node;
    const found = isPlain && node.body && holder.name && placeOf(holder.name);
    return found && found.place.name === holder.name?.text && !found.before.endsWith('#snippet ')
      ? [found.place]
      : [];
  }

  const componentAt = (path: string): Declaration => ({
    name: vue.nameOfFile?.(path) ?? path,
    path,
    line: 1,
  });

  function componentOf(name: Node): Declaration[] {
    let symbol = checker.getSymbolAtLocation(name);
    const [declared] = symbol?.declarations ?? [];
    if (declared && ts.isShorthandPropertyAssignment(declared))
      symbol = checker.getShorthandAssignmentValueSymbol(declared);
    if (!(symbol?.flags & ts.SymbolFlags.Alias)) return [];
    const code = generated.get(checker.getAliasedSymbol(symbol).declarations?.[0]?.getSourceFile().fileName);
    return code ? [componentAt(code.path)] : [];
  }

  function callAt(name: Node): Report['calls'] {
    const found = placeOf(name);
    if (!found?.place.name) return [];
    const { place, before, after } = found;
    if (/[\s>}]<(?:\w+\.)?$|^<$/.test(before) && !after.startsWith('.')) {
      const targets = componentOf(name);
      return [
        {
          ...place,
          name: place.name + (/^[\w-]*/.exec(after)?.[0] ?? ''),
          targets: targets.length > 0 ? targets : null,
        },
      ];
    }
    // The generated code may wrap a callee, so the component's own text says whether it is called.
    const isDeclared = name.parent.name === name && !ts.isPropertyAccessExpression(name.parent);
    const isCalled = !isDeclared && /^(?:\?\.|<[^()]*>)?\(/.test(after);
    if (place.name !== name.text || !(isCalled || (handlerStart.test(before) && /^[\s"}=|/>]/.test(after))))
      return [];
    const signatures: { declaration?: Node }[] = checker
      .getNonNullableType(checker.getTypeAtLocation(name))
      .getCallSignatures();
    const declarations: Node[] = [
      ...signatures.flatMap(({ declaration }) => declaration ?? []),
      ...(checker.getTypeAtLocation(name).symbol?.declarations ?? []),
    ];
    const targets = declarations.flatMap(functionAt);
    // A type alone, such as that of a callback or of an interface's method, does not say which function runs.
    const isOwn = declarations.some(
      (node) => scripts.has(node.getSourceFile().fileName) || generated.has(node.getSourceFile().fileName),
    );
    return [
      { ...place, targets: signatures.length === 0 || (isOwn && targets.length === 0) ? null : targets },
    ];
  }

  const nodesOf = (names: Iterable<string>): Node[] =>
    [...names].flatMap((name) => nodesIn(program.getSourceFile(name)));
  const inComponents = nodesOf(generated.keys());
  return {
    files,
    functions: [
      ...files.map(componentAt),
      ...[...inComponents, ...nodesOf(scripts.keys())].flatMap(functionAt),
    ],
    calls: inComponents.filter((node) => ts.isIdentifier(node)).flatMap(callAt),
  };
}
