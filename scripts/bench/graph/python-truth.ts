import { on } from 'node:events';
import { readFileSync } from 'node:fs';
import { relative, resolve, sep } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { TestRepository } from '../../../testing/sandbox';
import { startLanguageServer } from './language-server';
import { type GroundTruth, sampleOf } from './truth';

interface Position {
  line: number;
  character: number;
}

interface Reference {
  uri: string;
  range: { start: Position; end: Position };
}

interface DocumentSymbol {
  name: string;
  kind: number;
  selectionRange: { start: Position };
  children?: DocumentSymbol[];
}

const methodKind = 6;
const functionKind = 12;

/** Without `__init__` and its like, which no call names. */
function functionsAmong(symbols: DocumentSymbol[] | null | undefined): DocumentSymbol[] {
  return (symbols ?? []).flatMap((symbol) => [
    ...([methodKind, functionKind].includes(symbol.kind) && !/^__.*__$/.test(symbol.name) ? [symbol] : []),
    ...functionsAmong(symbol.children),
  ]);
}

function isCall({ uri, range: { start, end } }: Reference): boolean {
  const line = readFileSync(new URL(uri), 'utf8').split('\n')[start.line] ?? '';
  const [before, after] = [line.slice(0, start.character), line.slice(end.character)];
  if (/\bdef\s+$/.test(before)) return false;
  const isBareDecorator = /^\s*@[\w.]*$/.test(before) && /^\s*(?:#|$)/.test(after);
  return isBareDecorator || /^\s*\(/.test(after);
}

/** Find-references from the language server of the pyright package in the folder `pyright`. */
export async function pythonTruth(project: TestRepository, pyright: string): Promise<GroundTruth> {
  const server = startLanguageServer(resolve(pyright, 'langserver.index.js'));
  const uriOf = (path: string) => pathToFileURL(project.path(path)).href;
  const pathOf = (uri: string) => relative(project.root, fileURLToPath(uri)).replaceAll(sep, '/');
  // The project's own configuration may leave out its tests, whose calls count too.
  project.write({ 'pyrightconfig.json': JSON.stringify({ extraPaths: ['src'] }) });
  try {
    const log = on(server.messages, 'window/logMessage');
    await server.request('initialize', {
      processId: process.pid,
      workspaceFolders: [{ uri: uriOf('.'), name: 'project' }],
      capabilities: { textDocument: { documentSymbol: { hierarchicalDocumentSymbolSupport: true } } },
    });
    server.notify('initialized', {});
    server.notify('workspace/didChangeConfiguration', { settings: {} });
    for await (const [{ params }] of log) if (/^(?:Found \d+|No) source file/.test(params.message)) break;

    const files = project.git('ls-files', '-z', '*.py').split('\0').filter(Boolean);
    const declared = [];
    for (const path of files) {
      const textDocument = { uri: uriOf(path) };
      const symbols = await server.request<DocumentSymbol[] | null>('textDocument/documentSymbol', {
        textDocument,
      });
      for (const { name, selectionRange } of functionsAmong(symbols)) {
        declared.push({ name, path, line: selectionRange.start.line + 1, position: selectionRange.start });
      }
    }
    const functions = [];
    for (const { position, ...callee } of sampleOf(declared)) {
      const references = await server.request<Reference[] | null>('textDocument/references', {
        textDocument: { uri: uriOf(callee.path) },
        position,
        context: { includeDeclaration: false },
      });
      const calls = (references ?? [])
        .filter(isCall)
        .map(({ uri, range }) => ({ path: pathOf(uri), line: range.start.line + 1 }));
      functions.push({ ...callee, calls });
    }
    return { files, functions };
  } finally {
    server.stop();
    project.write({ 'pyrightconfig.json': null });
  }
}
