import type { editor } from 'monaco-editor/editor';

type Pair = readonly [light: string, dark: string];

/** Each keeps a contrast of 4.5 on plain, selected, added and removed lines, and on changed words. */
const syntaxColours = {
  keyword: ['#652aa8', '#d6b4f8'],
  string: ['#0c5833', '#9bdcb4'],
  number: ['#7d3c04', '#f0c07a'],
  type: ['#12489f', '#9cc5ff'],
  comment: ['#474f5d', '#b7bfcd'],
} satisfies Record<string, Pair>;

export type SyntaxKind = keyof typeof syntaxColours;

/** By the first part of a grammar's token name, such as `string` in `string.escape.ts`. */
export const syntaxKinds: Record<string, SyntaxKind> = {
  keyword: 'keyword',
  tag: 'keyword',
  metatag: 'keyword',
  annotation: 'keyword',
  string: 'string',
  regexp: 'string',
  number: 'number',
  constant: 'number',
  type: 'type',
  key: 'type',
  attribute: 'type',
  variable: 'type',
  predefined: 'type',
  comment: 'comment',
};

const editorColours: Record<string, Pair> = {
  'editor.background': ['#ffffff', '#15171c'],
  'editor.foreground': ['#1d2129', '#e3e6ec'],
  'editorLineNumber.foreground': ['#5a6373', '#9aa2b3'],
  'editorLineNumber.dimmedForeground': ['#5a6373', '#9aa2b3'],
  'editorLineNumber.activeForeground': ['#5a6373', '#9aa2b3'],
  'editor.selectionBackground': ['#bcd8ffb0', '#0c309c80'],
  'editor.inactiveSelectionBackground': ['#bcd8ff70', '#0c309c50'],
  'editor.lineHighlightBackground': ['#1d21290c', '#ffffff0c'],
  'editor.lineHighlightBorder': ['#00000000', '#00000000'],
  'editorWidget.background': ['#f6f7f9', '#1b1e25'],
  'editorWidget.border': ['#dcdfe6', '#2d323d'],
  'input.background': ['#ffffff', '#15171c'],
  focusBorder: ['#1c5cc6', '#6ea8fe'],
};

function themeFor(isDark: boolean): editor.IStandaloneThemeData {
  const pick = ([light, dark]: Pair) => (isDark ? dark : light);
  return {
    base: isDark ? 'vs-dark' : 'vs',
    inherit: false,
    rules: Object.entries(syntaxKinds).map(([token, kind]) => ({
      token,
      foreground: pick(syntaxColours[kind]),
    })),
    colors: Object.fromEntries(Object.entries(editorColours).map(([name, pair]) => [name, pick(pair)])),
  };
}

/** Also offers each syntax colour to style sheets, as `--syntax-keyword` and so on. */
export function followColourScheme(editors: typeof editor): void {
  for (const [kind, pair] of Object.entries(syntaxColours)) {
    document.documentElement.style.setProperty(`--syntax-${kind}`, `light-dark(${pair.join()})`);
  }
  const prefersDark = matchMedia('(prefers-color-scheme: dark)');
  const apply = () => {
    editors.defineTheme('gitmanager', themeFor(prefersDark.matches));
    editors.setTheme('gitmanager');
  };
  prefersDark.addEventListener('change', apply);
  apply();
}
