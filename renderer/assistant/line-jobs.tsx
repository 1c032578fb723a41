import { t } from 'i18next';
import { useEffect } from 'react';
import { useTranslation } from 'react-i18next';
import type { FileSubject, Subject } from '../../core/assistant/subject';
import type { LineRange } from '../../core/schemas/citation';
import type { Spot } from '../../core/schemas/scene';
import { useCommand } from '../app/commands';
import { useSettings } from '../app/window-state';
import type { CodeEditor } from '../editor/monaco';
import { follow } from '../graph/symbol-actions';
import type { MenuItem } from '../ui/Menu';
import { notify, notifyFailure } from '../ui/notices';
import { explainChain, explainWhy } from './actions';
import { revealComposer, selectLines } from './draft';
import { assistantItems } from './job-menus';

/** The selected lines of a diff or a file, or else the one that the cursor is on. */
export interface LinesAtHand {
  subject: Subject;
  /** Where they can be blamed. `null` for lines that only the index has. */
  source: (FileSubject & { lines: LineRange }) | null;
}

export function linesInEditor(
  editor: CodeEditor | undefined,
  file: { path: string; rev?: string },
): LinesAtHand | null {
  const selection = editor?.getSelection();
  if (!selection) return null;
  const { startLineNumber: startLine, endLineNumber, endColumn } = selection;
  const endLine = Math.max(startLine, endColumn === 1 ? endLineNumber - 1 : endLineNumber);
  const source = { kind: 'file', ...file, lines: { startLine, endLine } } as const;
  return { subject: source, source };
}

function askAbout({ subject }: LinesAtHand): void {
  selectLines(subject);
  revealComposer();
}

export function lineJobs(lines: LinesAtHand | null, spot: Spot | null): MenuItem[] {
  if (!lines) return [];
  const { source } = lines;
  const count = source ? source.lines.endLine - source.lines.startLine + 1 : 2;
  return assistantItems(
    { label: t('jobs:askAboutLines', { count }), run: () => askAbout(lines) },
    source !== null && { label: t('jobs:why.menu', { count }), run: () => explainWhy(source) },
    spot !== null && {
      label: t('jobs:chain.menu'),
      run: () => follow(spot, explainChain).catch(notifyFailure),
    },
  );
}

function Commands({ lines }: { lines(): LinesAtHand | null }) {
  const { t } = useTranslation('jobs');
  useEffect(() => () => selectLines(null), []);
  useCommand({
    id: 'assistant.why',
    title: t('why.menu', { count: 1 }),
    menu: 'repository',
    run() {
      const source = lines()?.source;
      return source ? explainWhy(source) : notify(t('why.noLine'));
    },
  });
  return null;
}

/** Mounted beside the editor that has, or last had, the cursor. */
export function LineCommands(props: { lines(): LinesAtHand | null }) {
  return useSettings()['assistant.enabled'] && <Commands {...props} />;
}
