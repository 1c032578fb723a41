import { t } from 'i18next';
import { useTranslation } from 'react-i18next';
import { exportAnswer } from '../../core/assistant/citing/export';
import { useCommand } from '../app/commands';
import { copyText } from '../app/desktop';
import { translateMessage } from '../app/language';
import { notify, notifyFailure } from '../app/notices';
import { currentApi } from '../app/window-state';
import { type Turn, useTurns } from './turns';

async function asMarkdown({ request, answer }: Turn): Promise<string> {
  const uris = answer.citations.map(({ uri }) => uri);
  const permalinks = await currentApi()('citation.permalinks', uris);
  return exportAnswer({ question: request.text, answer, permalinks, translate: translateMessage });
}

export function copyAsMarkdown(turn: Turn): void {
  asMarkdown(turn).then(copyText, notifyFailure);
}

export function saveAsMarkdown(turn: Turn): void {
  asMarkdown(turn)
    .then((markdown) => currentApi()('citation.saveAnswer', { markdown }))
    .then((saved) => saved && notify(t('export.saved', { ns: 'citations' })), notifyFailure);
}

export function useExportCommands(): void {
  const { t } = useTranslation('citations');
  const last = useTurns(({ turns }) =>
    turns.findLast(({ state, answer }) => state !== 'running' && answer.text),
  );
  const shared = { menu: 'file', enabled: last !== undefined } as const;
  useCommand({
    ...shared,
    id: 'answer.copy',
    title: t('export.copyLast'),
    run: () => last && copyAsMarkdown(last),
  });
  useCommand({
    ...shared,
    id: 'answer.save',
    title: t('export.saveLast'),
    run: () => last && saveAsMarkdown(last),
  });
}
