import { readFileSync } from 'node:fs';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';
import type { Plugin } from 'vite';
import { grammarFileName, grammarFolders, grammarPath } from './core/graph/parse/grammars';

/** Copies the grammars that the languages use beside the bundle. Their packages hold many others. */
const copyGrammars: Plugin = {
  name: 'copy-grammars',
  generateBundle() {
    for (const grammar of grammarFolders.keys())
      this.emitFile({
        type: 'asset',
        fileName: grammarFileName(grammar),
        source: readFileSync(grammarPath(grammar)),
      });
  },
};

export default defineConfig({
  main: {
    plugins: [copyGrammars],
    build: {
      target: 'node24',
      reportCompressedSize: false,
      rolldownOptions: {
        input: {
          window: 'electron/window/main.ts',
          cli: 'electron/cli/main.ts',
          'graph-worker': 'core/graph/worker/main.ts',
          'pdf-worker': 'core/reader/pdf-worker.ts',
          cypher: 'core/graph/cypher/engine.ts',
        },
        // In one folder, so that any chunk can start the worker by its name.
        output: { chunkFileNames: '[name]-[hash].js' },
      },
    },
  },
  preload: {
    build: {
      // A sandboxed preload script cannot be an ES module.
      rolldownOptions: {
        input: 'electron/preload.ts',
        output: { format: 'cjs', entryFileNames: 'preload.cjs' },
      },
    },
  },
  renderer: {
    root: 'renderer',
    plugins: [react()],
    worker: { format: 'es' },
    build: {
      target: 'chrome146',
      minify: true,
      reportCompressedSize: false,
      chunkSizeWarningLimit: 5000,
      assetsInlineLimit: 0,
      rolldownOptions: { input: 'renderer/index.html' },
    },
  },
});
