import { on } from 'node:events';
import { resolve } from 'node:path';
import type { TestRepository } from '../../../../testing/sandbox';
import { trackedFiles } from '../project';
import { callsOfAny, type Documents, documentsOf, type Name, type Outlined, placeOf } from './documents';
import { startLanguageServer } from './language-server';
import { keyOf, type Report, reachable } from './report';

/** A name before `(`, or the last name of a decorator. */
const call = /(?<!\b(?:def|class) +)\b\w+(?=\()|(?<=^\s*@[\w.]*)\b\w+(?=\s*(?:#|$))/g;

/** Returns each class with its ancestors, by asking for the definition of each name in its list of bases. */
async function ancestryOf(documents: Documents, classes: Map<string, Outlined>) {
  const bases = new Map<Outlined, Outlined[]>();
  for (const type of classes.values()) {
    const lines = documents.linesOf(type.path);
    const last =
      lines.findIndex((text, index) => index >= type.line - 1 && /:\s*(?:#.*|\.\.\.|pass)?\s*$/.test(text)) +
      1;
    const names = documents
      .namesIn(type.path, /(?<!\[[^\]]*|=[\w.]*)\b\w+\b/g)
      .filter(({ line }) => line >= type.line && line <= last);
    const found = await Promise.all(names.map((name) => documents.find('definition', name)));
    bases.set(
      type,
      found.flat().flatMap((base) => classes.get(keyOf(base)) ?? []),
    );
  }
  return [...classes.values()].map((type) => reachable(type, (one) => bases.get(one) ?? []));
}

async function report(documents: Documents, files: string[]): Promise<Report> {
  const symbols: Outlined[] = [];
  for (const path of files) symbols.push(...(await documents.outline(path)));
  const byKey = (kind: Outlined['kind']) =>
    new Map(symbols.filter((symbol) => symbol.kind === kind).map((symbol) => [keyOf(symbol), symbol]));
  const [classes, declared] = [byKey('class'), byKey('function')];
  const isAccessor = ({ path, line }: Name) =>
    /^\s*@.*(?:property|\.setter)/.test(documents.linesOf(path)[line - 2] ?? '');
  // No call names `__init__` and its like.
  const functions = [...declared.values()].filter((one) => !/^__.*__$/.test(one.name) && !isAccessor(one));
  const methods = Map.groupBy(functions, ({ name }) => name);
  const ancestry = await ancestryOf(documents, classes);

  /** Returns the classes whose subclasses the receiver may be of, or `undefined` if pyright does not say. */
  async function receiverTypesAt(site: Name): Promise<Outlined[] | undefined> {
    const before = documents.linesOf(site.path)[site.line - 1]?.slice(0, site.character) ?? '';
    if (/\bsuper\([^()]*\)\.$/.test(before)) return [];
    if (/(?<![\w.])(?:self|cls)\.$/.test(before))
      return [...classes.values()]
        .filter(({ path, line, endLine }) => path === site.path && line <= site.line && site.line <= endLine)
        .slice(-1);
    if (!/\w\.$/.test(before)) return undefined;
    const receiver = { ...site, character: site.character - 2 };
    const definitions = await documents.find('definition', receiver);
    // `Base.save(self)` names the class, and so calls its method alone.
    if (definitions.some((one) => classes.has(keyOf(one)))) return [];
    const types = (await documents.find('typeDefinition', receiver)).flatMap(
      (type) => classes.get(keyOf(type)) ?? [],
    );
    const isConstructed = ({ name, path, line }: Name) =>
      types.some((type) =>
        new RegExp(`^\\s+${name} = (?:\\w+\\.)*${type.name}\\(`).test(
          documents.linesOf(path)[line - 1] ?? '',
        ),
      );
    if (types.length === 0) return undefined;
    // A local that is only ever assigned `Type(…)` is of no subclass.
    return definitions.every(isConstructed) ? [] : types;
  }

  /** Returns the overrides of a method in the classes that the receiver may be an instance of. */
  async function overridesAt(site: Name, { name, parent: owner }: Outlined): Promise<Outlined[]> {
    const isBelow = (type: Outlined) =>
      ancestry.some((all) => [...all][0] === type && owner && all.has(owner));
    const overrides = (methods.get(name) ?? []).filter(
      ({ parent }) => parent && parent !== owner && isBelow(parent),
    );
    const types = overrides.length > 0 ? await receiverTypesAt(site) : [];
    return overrides.filter(
      ({ parent }) =>
        !types || ancestry.some((all) => parent && all.has(parent) && types.some((type) => all.has(type))),
    );
  }

  const calls: Report['calls'] = [];
  for (const site of callsOfAny(documents, files, functions, call)) {
    const found = await documents.find('definition', site);
    const targets = found.flatMap((target) => declared.get(keyOf(target)) ?? []);
    for (const target of [...targets]) targets.push(...(await overridesAt(site, target)));
    // Pyright does not say which function a variable holds.
    const isKnown = found.some(({ path, line }) =>
      /\b(?:def|class)\s/.test(documents.linesOf(path)[line - 1] ?? ''),
    );
    calls.push({ ...placeOf(site), targets: isKnown ? targets.map(placeOf) : null });
  }
  return { files, functions: functions.map(placeOf), calls };
}

/** Asks the language server of the pyright package in the folder `pyright` for the definition of each call. */
export async function askPyright(project: TestRepository, pyright: string): Promise<Report> {
  const server = startLanguageServer('node', [resolve(pyright, 'langserver.index.js'), '--stdio']);
  const documents = documentsOf(project, server);
  // The project's own configuration may leave out its tests, whose calls count too.
  project.write({ 'pyrightconfig.json': JSON.stringify({ extraPaths: ['src'] }) });
  try {
    const log = on(server.messages, 'window/logMessage');
    await documents.initialize();
    server.notify('workspace/didChangeConfiguration', { settings: {} });
    for await (const [{ params }] of log) if (/^(?:Found \d+|No) source file/.test(params.message)) break;
    return await report(documents, trackedFiles(project, '*.py'));
  } finally {
    server.stop();
    project.write({ 'pyrightconfig.json': null });
  }
}
