import { t } from 'i18next';
import { useEffect } from 'react';
import { useTranslation } from 'react-i18next';
import { useCommand } from '../app/commands';
import type { MenuItem } from '../app/menu-item';
import { notify, notifyFailure } from '../app/notices';
import type { CodeCursor, SelectedLines } from '../editor/cursor';
import { resolveWord } from '../graph/symbol-actions';
import { explainChain, explainWhy } from './actions';
import { revealComposer, selectLines } from './draft';

function askAbout({ subject }: SelectedLines): void {
  selectLines(subject);
  revealComposer();
}

export function lineMenuItems(cursor: CodeCursor): MenuItem[] {
  const [lines, spot] = [cursor.lines(), cursor.word()];
  if (!lines) return [];
  const { source } = lines;
  const count = source ? source.lines.endLine - source.lines.startLine + 1 : 2;
  return [
    'separator',
    { label: t('jobs:askAboutLines', { count }), run: () => askAbout(lines) },
    source !== null && { label: t('jobs:why.menu', { count }), run: () => explainWhy(source) },
    spot !== null && {
      label: t('jobs:chain.menu'),
      run: () => resolveWord(spot, explainChain).catch(notifyFailure),
    },
    'separator',
  ];
}

export function LineCommands({ cursor }: { cursor: CodeCursor }) {
  const { t } = useTranslation('jobs');
  useEffect(() => () => selectLines(null), []);
  useCommand({
    id: 'assistant.why',
    title: t('why.menu', { count: 1 }),
    menu: 'repository',
    run() {
      const source = cursor.lines()?.source;
      return source ? explainWhy(source) : notify(t('why.noLine'));
    },
  });
  return null;
}
