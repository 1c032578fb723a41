import { useEffect, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { citationUri, parseCitation } from '../../core/schemas/citation';
import { useCommand } from '../app/commands';
import { show, useView } from '../app/navigation';
import { sidebarOpen } from '../app/sidebar';
import { FormDialog, openDialog } from '../ui/Dialog';
import { TextField } from '../ui/Field';
import { ask, explain } from './actions';
import { focusComposer } from './Composer';
import { useExportCommands } from './export-answer';
import { openAssistantSettings } from './open-settings';
import { changesIn } from './subject';
import { newConversation, stop, useIsRunning } from './turns';

function OpenCitationDialog({ onClose }: { onClose(): void }) {
  const { t } = useTranslation('assistant');
  const [typed, setTyped] = useState('');
  const citation = parseCitation(typed);
  return (
    <FormDialog
      title={t('openCitation.title')}
      submitLabel={t('openCitation.open')}
      canSubmit={citation !== null}
      onSubmit={() => citation && show({ kind: 'citation', uri: citationUri(citation) })}
      onClose={onClose}
    >
      <TextField
        label={t('openCitation.label')}
        hint={t(typed && !citation ? 'openCitation.invalid' : 'openCitation.hint')}
        placeholder="gitmanager-source://…"
        value={typed}
        onValue={setTyped}
      />
    </FormDialog>
  );
}

/** Mounted for as long as the assistant is enabled, whether or not its sidebar is open. */
export function AssistantCommands() {
  const { t } = useTranslation('assistant');
  const changes = changesIn(useView());
  useEffect(() => stop, []);
  useExportCommands();

  function reveal() {
    sidebarOpen.set(true);
    focusComposer();
  }

  useCommand({ id: 'assistant.ask', title: t('commands.ask'), menu: 'view', shortcut: 'Mod+L', run: reveal });
  useCommand({
    id: 'assistant.explain',
    title: t('commands.explain'),
    menu: 'repository',
    shortcut: 'Mod+E',
    enabled: changes !== undefined,
    run: () => changes && explain(changes),
  });
  useCommand({
    id: 'assistant.introduce',
    title: t('starters.introduce'),
    menu: 'repository',
    run: () => ask(t('starters.introduce')),
  });
  useCommand({
    id: 'assistant.stop',
    title: t('commands.stop'),
    menu: 'view',
    enabled: useIsRunning(),
    run: stop,
  });
  useCommand({
    id: 'assistant.new',
    title: t('newConversation'),
    menu: 'view',
    run() {
      newConversation();
      reveal();
    },
  });
  useCommand({
    id: 'assistant.citation',
    title: t('commands.openCitation'),
    menu: 'view',
    run: () => openDialog((close) => <OpenCitationDialog onClose={close} />),
  });
  useCommand({
    id: 'assistant.connect',
    title: t('connect.action'),
    menu: 'file',
    run: openAssistantSettings,
  });
  return null;
}
