import { readFileSync } from 'node:fs';
import { relative, sep } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { TestRepository } from '../../../../testing/sandbox';
import type { NamedLine } from '../truth';
import type { LanguageServer } from './language-server';

interface Position {
  line: number;
  character: number;
}

interface Range {
  start: Position;
  end: Position;
}

interface DocumentSymbol {
  name: string;
  kind: number;
  range: Range;
  selectionRange: Range;
  children?: DocumentSymbol[];
}

/** A name in a file. Its line counts from 1, and its character from 0. */
export interface Name extends NamedLine {
  character: number;
}

export interface Outlined extends Name {
  kind: 'class' | 'function' | undefined;
  parent: Outlined | undefined;
  endLine: number;
}

const kinds: Record<number, Outlined['kind']> = { 5: 'class', 6: 'function', 12: 'function' };

export type Documents = ReturnType<typeof documentsOf>;

/** Asks a language server about the names in a project's files. */
export function documentsOf(project: TestRepository, server: LanguageServer) {
  const uriOf = (path: string) => pathToFileURL(project.path(path)).href;
  const pathOf = (uri: string) => relative(project.root, fileURLToPath(uri)).replaceAll(sep, '/');
  const texts = new Map<string, string[]>();

  function linesOf(path: string): string[] {
    const lines = texts.get(path) ?? readFileSync(project.path(path), 'utf8').split('\n');
    texts.set(path, lines);
    return lines;
  }

  const outlined = (path: string, symbols: DocumentSymbol[] | null = [], parent?: Outlined): Outlined[] =>
    (symbols ?? []).flatMap(({ name, kind, range, selectionRange: { start }, children }) => {
      const symbol = {
        name,
        path,
        ...start,
        line: start.line + 1,
        kind: kinds[kind],
        parent,
        endLine: range.end.line + 1,
      };
      return [symbol, ...outlined(path, children, symbol)];
    });

  return {
    linesOf,

    async initialize(initializationOptions?: object): Promise<void> {
      await server.request('initialize', {
        processId: process.pid,
        workspaceFolders: [{ uri: uriOf('.'), name: 'project' }],
        capabilities: {
          textDocument: { documentSymbol: { hierarchicalDocumentSymbolSupport: true } },
          experimental: { serverStatusNotification: true },
        },
        initializationOptions,
      });
      server.notify('initialized', {});
    },

    async outline(path: string): Promise<Outlined[]> {
      const textDocument = { uri: uriOf(path) };
      return outlined(path, await server.request('textDocument/documentSymbol', { textDocument }));
    },

    /** Returns what a global pattern matches in each line of a file. */
    namesIn: (path: string, pattern: RegExp): Name[] =>
      linesOf(path).flatMap((text, index) =>
        Array.from(text.matchAll(pattern), (match) => ({
          name: match[0],
          path,
          line: index + 1,
          character: match.index,
        })),
      ),

    async find(
      what: 'definition' | 'typeDefinition' | 'implementation',
      { path, line, character }: Name,
    ): Promise<Name[]> {
      const found = await server.request<{ uri: string; range: Range }[] | null>(`textDocument/${what}`, {
        textDocument: { uri: uriOf(path) },
        position: { line: line - 1, character },
      });
      return (found ?? []).map(({ uri, range: { start, end } }) => ({
        name: linesOf(pathOf(uri))[start.line]?.slice(start.character, end.character) ?? '',
        path: pathOf(uri),
        line: start.line + 1,
        character: start.character,
      }));
    },
  };
}

export const placeOf = ({ name, path, line }: NamedLine): NamedLine => ({ name, path, line });

/** Returns the calls that may be of these functions: those by one of their names, or by a name that `as` gives. */
export function callsOfAny(
  documents: Documents,
  files: string[],
  functions: NamedLine[],
  call: RegExp,
): Name[] {
  const aliases = files.flatMap((path) => documents.namesIn(path, /(?<=\bas )\w+/g));
  const names = new Set([...functions, ...aliases].map(({ name }) => name));
  return files.flatMap((path) => documents.namesIn(path, call)).filter(({ name }) => names.has(name));
}
