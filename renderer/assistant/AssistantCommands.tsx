import { useEffect, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { citationUri, parseCitation } from '../../core/schemas/citation';
import { useCommand } from '../app/commands';
import { show, useView } from '../app/navigation';
import { sidebarOpen } from '../app/sidebar';
import { openSettings } from '../settings/SettingsDialog';
import { FormDialog, openDialog } from '../ui/Dialog';
import { TextField } from '../ui/Field';
import { explain } from './actions';
import { revealComposer } from './draft';
import { useExportCommands } from './export-answer';
import { openFindings, showNextFinding, useFindings } from './findings';
import { type RepositoryJob, useRepositoryJobs } from './repository-jobs';
import { changesIn } from './subject';
import { newConversation, stopTurn, useIsRunning } from './turns';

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

function JobCommand({ job }: { job: RepositoryJob }) {
  useCommand({ ...job, id: `assistant.${job.id}`, menu: 'repository' });
  return null;
}

function ExplainCommand() {
  const { t } = useTranslation('assistant');
  const changes = changesIn(useView());
  useCommand({
    id: 'assistant.explain',
    title: t('commands.explain'),
    menu: 'repository',
    shortcut: 'Mod+E',
    enabled: changes !== undefined,
    run: () => changes && explain(changes),
  });
  return null;
}

/** Mounted for as long as the assistant is enabled, whether or not its sidebar is open. */
export function AssistantCommands() {
  const { t } = useTranslation(['assistant', 'jobs', 'window']);
  useEffect(() => stopTurn, []);
  useCommand({
    id: 'sidebar',
    title: t('window:toggleAssistant'),
    menu: 'view',
    shortcut: 'Mod+J',
    run: () => (sidebarOpen.get() ? sidebarOpen.set(false) : revealComposer()),
  });
  useExportCommands();

  useCommand({
    id: 'assistant.ask',
    title: t('commands.ask'),
    menu: 'view',
    shortcut: 'Mod+L',
    run: revealComposer,
  });
  useCommand({
    id: 'assistant.nextFinding',
    title: t('jobs:findings.next'),
    menu: 'view',
    shortcut: 'F8',
    enabled: useFindings((state) => openFindings(state).length > 0),
    run: showNextFinding,
  });
  useCommand({
    id: 'assistant.stop',
    title: t('commands.stop'),
    menu: 'view',
    enabled: useIsRunning(),
    run: stopTurn,
  });
  useCommand({
    id: 'assistant.new',
    title: t('newConversation'),
    menu: 'view',
    run() {
      newConversation();
      revealComposer();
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
    run: () => openSettings('assistant'),
  });
  return (
    <>
      <ExplainCommand />
      {useRepositoryJobs().map((job) => (
        <JobCommand key={job.id} job={job} />
      ))}
    </>
  );
}
