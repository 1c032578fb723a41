import { type CodeEditor, type Monaco, plainOptions } from '../../editor/monaco';

const mostIdle = 12;
const idle: CodeEditor[] = [];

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
      find: { addExtraSpaceOnTop: false },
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

export function returnEditor(editor: CodeEditor): void {
  // Closing a search would take the focus, so an editor that has had one is not kept.
  const hasSearched = editor.getContainerDomNode().querySelector('.find-widget') !== null;
  editor.getModel()?.dispose();
  editor.getContainerDomNode().remove();
  if (idle.length < mostIdle && !hasSearched) idle.push(editor);
  else editor.dispose();
}
