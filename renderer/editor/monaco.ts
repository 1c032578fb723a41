import i18next from 'i18next';
import type { editor } from 'monaco-editor/editor';
import { create } from 'zustand';
import { keepBusy } from '../../core/api/idle';
import { followColourScheme } from './themes';
import './editor.css';

export type Monaco = typeof import('./bundle');
export type CodeEditor = editor.IStandaloneCodeEditor;
export type EditorOptions = editor.IEditorOptions;

export const lineHeight = 20;
const fontFamily = '"JetBrains Mono Variable", ui-monospace, monospace';
const fontSize = 12;

export const plainOptions: editor.IStandaloneEditorConstructionOptions = {
  fontFamily,
  fontSize,
  lineHeight,
  minimap: { enabled: false },
  guides: { indentation: false },
  scrollbar: { useShadows: false, verticalScrollbarSize: 10, horizontalScrollbarSize: 10 },
  // Unmatched brackets would be red. Monaco reads this setting only under its flat name, which its types lack.
  ...{ 'bracketPairColorization.enabled': false },
  folding: false,
  roundedSelection: false,
  overviewRulerLanes: 0,
  overviewRulerBorder: false,
  hideCursorInOverviewRuler: true,
  scrollBeyondLastLine: false,
  renderLineHighlightOnlyWhenFocus: true,
  unusualLineTerminators: 'off',
  lineNumbersMinChars: 4,
  // Tab moves on, so that the keyboard is never trapped.
  tabFocusMode: true,
};

const useLoaded = create<{ monaco?: Monaco; failure?: unknown }>(() => ({}));
let isRequested = false;

async function load(): Promise<Monaco> {
  // Monaco reads its own interface text, and measures its font, once.
  if (i18next.language === 'zh-CN') await import('monaco-editor/nls/lang/zh-cn');
  const [monaco] = await Promise.all([
    import('./bundle'),
    document.fonts.load(`${fontSize}px ${fontFamily}`),
  ]);
  followColourScheme(monaco.editor);
  return monaco;
}

export function preloadMonaco(): void {
  if (isRequested) return;
  isRequested = true;
  keepBusy(load()).then(
    (monaco) => useLoaded.setState({ monaco }),
    (failure) => useLoaded.setState({ failure }),
  );
}

/** Monaco, or `undefined` while it loads. */
export function useMonaco(): Monaco | undefined {
  const { monaco, failure } = useLoaded();
  preloadMonaco();
  if (failure) throw failure;
  return monaco;
}
