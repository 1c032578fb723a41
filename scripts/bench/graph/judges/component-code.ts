import { createRequire } from 'node:module';
import { resolve } from 'node:path';

/** The TypeScript that a framework's own tools generate to check a component. */
export interface GeneratedCode {
  text: string;
  extension: string;
  /** Returns the offset in the component that an offset in the generated code comes from. */
  sourceOffset(offset: number): number | undefined;
}

interface Mapping {
  sourceOffsets: number[];
  generatedOffsets: number[];
  lengths: number[];
}

const lineStarts = (text: string) => [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];

/** Returns the generators of vue-tsc and svelte-check, from the `node_modules` folder `packages`. */
export function generatorsIn(packages: string) {
  const load = (name: string) => createRequire(resolve(packages, 'index.js'))(name);
  const ts = load('typescript');

  function vue(path: string, source: string): GeneratedCode {
    const core = load('@vue/language-core');
    const plugin = core.createVueLanguagePlugin(ts, {}, core.getDefaultCompilerOptions(), String);
    const { code, extension } = plugin.typescript.getServiceScript(
      plugin.createVirtualCode(path, 'vue', ts.ScriptSnapshot.fromString(source)),
    );
    const offsets = new Map<number, number>();
    for (const { sourceOffsets, generatedOffsets, lengths } of code.mappings as Mapping[])
      for (const [part, start] of generatedOffsets.entries())
        for (let step = 0; step < (lengths[part] ?? 0); step++)
          offsets.set(start + step, (sourceOffsets[part] ?? 0) + step);
    return {
      text: code.snapshot.getText(0, code.snapshot.getLength()),
      extension,
      sourceOffset: (offset) => offsets.get(offset),
    };
  }

  function svelte(filename: string, source: string): GeneratedCode {
    const isTsFile = /<script[^>]*lang=["']ts/.test(source);
    const { code, map } = load('svelte2tsx').svelte2tsx(source, { filename, isTsFile, mode: 'ts' });
    const [generated, original] = [lineStarts(code), lineStarts(source)];
    const lines: number[][][] = load('@jridgewell/sourcemap-codec').decode(map.mappings);
    const offsets = new Map(
      lines.flatMap((segments, line) =>
        segments.map(([column = 0, , from = 0, start = 0]) => [
          (generated[line] ?? 0) + column,
          (original[from] ?? 0) + start,
        ]),
      ),
    );
    return { text: code, extension: isTsFile ? '.ts' : '.js', sourceOffset: (offset) => offsets.get(offset) };
  }

  return {
    ts,
    generate: (path: string, source: string) => (path.endsWith('.vue') ? vue : svelte)(path, source),
  };
}
