import { type CodeEditor, type Monaco, plainOptions } from '../../editor/monaco';

const mostIdle = 12;
/** Monaco applies its optimisations for large files only to a model that was created with the large text. */
const longestReusedText = 20_000;
const idle: CodeEditor[] = [];
const numberings = new WeakMap<CodeEditor, Content['numberOf']>();

/** Making an editor costs several frames, so those that scroll out of sight are used again. */
export function borrowEditor(monaco: Monaco): CodeEditor {
  return (
    idle.pop() ??
    monaco.editor.create(Object.assign(document.createElement('div'), { className: 'diff-column' }), {
      ...plainOptions,
      model: null,
      readOnly: true,
      domReadOnly: true,
      // Focusing the newer input element scrolls the list around the editor.
      editContext: false,
      renderWhitespace: 'none',
      matchBrackets: 'never',
      wordWrap: 'on',
      wrappingIndent: 'indent',
      lineDecorationsWidth: 20,
      multiCursorModifier: 'ctrlCmd',
      scrollbar: {
        vertical: 'hidden',
        horizontal: 'hidden',
        verticalScrollbarSize: 4,
        handleMouseWheel: false,
        useShadows: false,
      },
    })
  );
}

function shortModelOf(editor: CodeEditor) {
  const model = editor.getModel();
  return model && model.getValueLength() <= longestReusedText ? model : null;
}

interface Content {
  text: string;
  label: string;
  numberOf(line: number): string;
  numberWidth: number;
}

/** Changes as little of an editor as it can: a new model rebuilds its view, and a new option reaches every editor. */
export function fillEditor(
  monaco: Monaco,
  editor: CodeEditor,
  { text, label, numberOf, numberWidth }: Content,
) {
  const { lineNumbers, lineNumbersMinChars } = editor.getRawOptions();
  numberings.set(editor, numberOf);
  editor.updateOptions({
    ariaLabel: label,
    ...(typeof lineNumbers !== 'function' && { lineNumbers: (line) => numberings.get(editor)?.(line) ?? '' }),
    ...(lineNumbersMinChars !== numberWidth && { lineNumbersMinChars: numberWidth }),
  });
  const model = text.length <= longestReusedText && shortModelOf(editor);
  if (model) {
    editor.setScrollTop(0);
    model.setValue(text);
    // With the defaults that a new model has.
    model.detectIndentation(true, 4);
  } else {
    editor.getModel()?.dispose();
    editor.setModel(monaco.editor.createModel(text));
  }
}

export function returnEditor(editor: CodeEditor): void {
  // The diff has its own search, but a rarer key can still open Monaco's, and closing that would take the focus.
  const hasSearched = editor.getContainerDomNode().querySelector('.find-widget') !== null;
  const isKept = idle.length < mostIdle && !hasSearched;
  if (!isKept || !shortModelOf(editor)) editor.getModel()?.dispose();
  editor.getContainerDomNode().remove();
  if (isKept) idle.push(editor);
  else editor.dispose();
}
