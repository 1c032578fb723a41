import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import { type Ref, shortName } from '../../core/schemas/git';
import { useRefs, useStatus, useWrite } from '../app/queries';
import { runPlan } from '../plans/propose';
import { FormDialog } from '../ui/Dialog';
import { Checkbox, SelectField, TextField } from '../ui/Field';

/** Turns what was typed into a ref name, by replacing spaces with hyphens. */
export function asRefName(typed: string): string {
  return typed.trim().replace(/\s+/g, '-');
}

export function RefNameField({ value, onValue }: { value: string; onValue(value: string): void }) {
  const { t } = useTranslation('refs');
  const name = asRefName(value);
  const hint = name !== value.trim() && t('willBeNamed', { name });
  return (
    <TextField
      label={t('name')}
      value={value}
      onValue={onValue}
      hint={hint}
      onFocus={(event) => event.target.select()}
    />
  );
}

export function CreateBranchDialog({
  rev,
  name = '',
  onClose,
}: {
  rev: string;
  name?: string;
  onClose(): void;
}) {
  const { t } = useTranslation('refs');
  const status = useStatus().data;
  const [typed, setTyped] = useState(name);
  const [switches, setSwitches] = useState(true);
  const create = useWrite('branch.create', { inlineError: true });
  const branchOff = useWrite('branch.branchOff', { inlineError: true });
  const start = rev === 'HEAD' ? (status?.branch ?? 'HEAD') : shortName(rev);

  async function submit() {
    const branch = asRefName(typed);
    if (switches && (rev === 'HEAD' || rev === status?.head)) return branchOff.mutateAsync({ name: branch });
    await create.mutateAsync({ name: branch, rev });
    if (switches) runPlan({ kind: 'switch', branch });
  }

  return (
    <FormDialog
      title={t('branch.createFrom', { start })}
      submitLabel={t('branch.create')}
      canSubmit={typed.trim() !== ''}
      onSubmit={submit}
      onClose={onClose}
    >
      <RefNameField value={typed} onValue={setTyped} />
      <Checkbox label={t('branch.switchAfter')} checked={switches} onValue={setSwitches} />
    </FormDialog>
  );
}

export function RenameBranchDialog({ branch, onClose }: { branch: Ref; onClose(): void }) {
  const { t } = useTranslation('refs');
  const [typed, setTyped] = useState(branch.name);
  const rename = useWrite('branch.rename', { inlineError: true });
  const to = asRefName(typed);
  return (
    <FormDialog
      title={t('branch.renameTitle', { name: branch.name })}
      submitLabel={t('branch.renameSubmit')}
      canSubmit={to !== '' && to !== branch.name}
      onSubmit={() => rename.mutateAsync({ from: branch.name, to })}
      onClose={onClose}
    >
      <RefNameField value={typed} onValue={setTyped} />
      {branch.upstream && (
        <p className="dim">{t('branch.renameKeepsRemote', { upstream: branch.upstream })}</p>
      )}
    </FormDialog>
  );
}

export function TrackBranchDialog({ branch, onClose }: { branch: Ref; onClose(): void }) {
  const { t } = useTranslation('refs');
  const remotes = (useRefs().data ?? []).filter(({ kind }) => kind === 'remote').map(({ name }) => name);
  const current = branch.upstream ?? '';
  const [upstream, setUpstream] = useState(current);
  const track = useWrite('branch.track', { inlineError: true });
  const options = [...new Set(['', current, ...remotes.sort()])].map((value) => ({
    value,
    label: value || t('branch.noUpstream'),
  }));
  return (
    <FormDialog
      title={t('branch.trackTitle', { name: branch.name })}
      submitLabel={t('save')}
      canSubmit={upstream !== current}
      onSubmit={() => track.mutateAsync({ branch: branch.name, upstream: upstream || null })}
      onClose={onClose}
    >
      <SelectField
        label={t('branch.upstream')}
        hint={t('branch.upstreamHint')}
        value={upstream}
        options={options}
        onValue={setUpstream}
      />
    </FormDialog>
  );
}

export function SwitchDialog({
  branch,
  changed,
  onClose,
}: {
  branch: string;
  changed: number;
  onClose(): void;
}) {
  const { t } = useTranslation('refs');
  const [changes, setChanges] = useState<'carry' | 'stash'>('carry');
  return (
    <FormDialog
      title={t('branch.switchTo', { name: branch })}
      submitLabel={t('branch.switch')}
      onSubmit={() => runPlan({ kind: 'switch', branch, changes })}
      onClose={onClose}
    >
      <p>{t('branch.uncommitted', { count: changed })}</p>
      {(['carry', 'stash'] as const).map((choice) => (
        <Checkbox
          key={choice}
          type="radio"
          name="changes"
          label={t(`branch.${choice}`, { name: branch })}
          checked={changes === choice}
          onValue={() => setChanges(choice)}
        />
      ))}
    </FormDialog>
  );
}
