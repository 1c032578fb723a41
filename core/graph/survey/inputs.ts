/* What the resolver reads while it resolves some files, so that the result can be kept until any of that changes. */
import { crc32 } from 'node:zlib';
import { positionMask } from '../index/chunk';
import type { IndexedFiles } from '../index/indexed-sources';
import { hashOfTerm } from '../index/words';
import type { ModuleResolver } from '../language';
import { fileTypeOf } from '../parse/file-type';
import { memoize } from '../resolve/memoize';
import { type Sources, type TermKind, termsOf } from '../resolve/sources';

export interface Inputs {
  /** Each file that was opened and each term that was sought, as a hash with its kind's number in the low bits. */
  keys: number[];
  /** The specifiers that were resolved, by the file that has them. */
  specifiers: [path: string, ...specifiers: string[]][];
}

const kinds: ('file' | TermKind)[] = ['file', ...(Object.keys(termsOf) as TermKind[])];

const keyOf = (kind: (typeof kinds)[number], text: string) => hashOfTerm(text) | kinds.indexOf(kind);

/** Wraps sources so that they note all that is read from them. */
export function recordInputs(sources: Sources): { sources: Sources; inputs(): Inputs } {
  const keys = new Set<number>();
  const specifiers = new Map<string, Set<string>>();
  const noting =
    <Result>(kind: (typeof kinds)[number], read: (text: string) => Result) =>
    (text: string) => {
      keys.add(keyOf(kind, text));
      return read(text);
    };
  return {
    inputs: () => ({ keys: [...keys], specifiers: Array.from(specifiers, ([path, own]) => [path, ...own]) }),
    sources: {
      ...sources,
      has: noting('file', sources.has),
      open: noting('file', sources.open),
      hasNamespace: noting('within', sources.hasNamespace),
      candidatesFor(terms) {
        for (const [kind, text] of terms) keys.add(keyOf(kind, text));
        return sources.candidatesFor(terms);
      },
      modules: memoize(
        (language): ModuleResolver => ({
          ...sources.modules(language),
          resolveModule(specifier, path) {
            specifiers.set(path, (specifiers.get(path) ?? new Set<string>()).add(specifier));
            return sources.modules(language).resolveModule(specifier, path);
          },
        }),
      ),
    },
  };
}

/** Returns functions that sum up what inputs read as in this source tree. Equal sums mean an equal result. */
export function inputSums({ indexes }: IndexedFiles, sources: Sources) {
  const pathHashes = memoize((chunk: IndexedFiles['files']['chunks'][number]) =>
    chunk.files().map(([path]) => crc32(path) | 0),
  );
  /** A file counts by its surface, a namespace by whether it exists, and any other term by the files that have it. */
  const valuesOf = memoize((kind: (typeof kinds)[number]) => {
    const values = new Map<number, number>();
    const add = (hash: number, value: number) => values.set(hash, ((values.get(hash) ?? 0) + value) >> 0);
    for (const [chunk, { terms, surfaces }] of indexes) {
      const paths = pathHashes(chunk);
      if (kind === 'file') {
        for (const [at, [path]] of chunk.files().entries())
          add(hashOfTerm(path), (paths[at] ?? 0) ^ (surfaces[at] ?? 0));
      } else {
        for (const entry of terms[kind] ?? [])
          if (kind === 'within') values.set(entry & ~positionMask, 1);
          else add(entry & ~positionMask, paths[entry & positionMask] ?? 0);
      }
    }
    return values;
  });
  return {
    ofKeys: ({ keys }: Inputs) =>
      crc32(
        Int32Array.from(
          keys,
          (key) => valuesOf(kinds[key & positionMask] ?? 'file').get(key & ~positionMask) ?? 0,
        ),
      ),
    ofSpecifiers: ({ specifiers }: Inputs) =>
      specifiers.reduce((sum, [path, ...own]) => {
        const language = fileTypeOf(path)?.language;
        const modules = language && sources.modules(language);
        return crc32(JSON.stringify(own.map((specifier) => modules?.resolveModule(specifier, path))), sum);
      }, 0),
  };
}
