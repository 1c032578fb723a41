import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { ViewOf } from '../app/navigation';
import { useRead } from '../app/queries';
import type { CodeEditor } from '../editor/monaco';
import { NavigableSource } from '../editor/NavigableSource';
import { Failure } from '../ui/States';
import { BlameBar } from './BlameBar';
import { BlameGutter } from './BlameGutter';

const options = { lineNumbersMinChars: 3, stickyScroll: { enabled: false } };

/** A file's text, with its blame beside it if the view asks for that. */
export function FileText({ view, text }: { view: ViewOf<'file'>; text: string }) {
  const { t } = useTranslation('history');
  const { path, rev, line, blame: wantsBlame = false } = view;
  const [editor, setEditor] = useState<CodeEditor>();
  const [cursorLine, setCursorLine] = useState(line ?? 1);
  const query = useRead(
    'history.blame',
    { path, rev },
    { enabled: wantsBlame, ...(rev ? { dependsOn: [] } : {}) },
  );
  const blame = wantsBlame && query.isSuccess ? query.data : undefined;

  function follow(mounted: CodeEditor) {
    setEditor(mounted);
    const listener = mounted.onDidChangeCursorPosition(({ position }) => setCursorLine(position.lineNumber));
    return () => listener.dispose();
  }

  return (
    <>
      {wantsBlame && query.error && <Failure error={query.error} onRetry={() => void query.refetch()} />}
      <div className="file-text">
        {wantsBlame && !query.error && (
          <div className="blame-gutter">
            {blame && editor && (
              <BlameGutter view={view} blame={blame} editor={editor} cursorLine={cursorLine} />
            )}
          </div>
        )}
        <NavigableSource
          rev={rev}
          path={path}
          text={text}
          marked={line ? { startLine: line, endLine: line } : undefined}
          options={options}
          onMount={follow}
        />
      </div>
      {blame && <BlameBar view={view} blame={blame} line={cursorLine} />}
      {wantsBlame && query.isPending && (
        <div className="blame-bar dim" role="status">
          {t('blame.loading')}
        </div>
      )}
    </>
  );
}
