import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import { type CommitContext, identitySchema } from '../../core/schemas/changes';
import { useWrite } from '../app/queries';
import { Button } from '../ui/Button';
import { FormDialog } from '../ui/Dialog';
import { SelectField, TextField } from '../ui/Field';

export function IdentityDialog({ context, onClose }: { context: CommitContext; onClose(): void }) {
  const { t } = useTranslation('changes');
  const { identity, hasOwnIdentity } = context;
  const [name, setName] = useState(identity?.name ?? '');
  const [email, setEmail] = useState(identity?.email ?? '');
  const [scope, setScope] = useState<'local' | 'global'>(identity || hasOwnIdentity ? 'local' : 'global');
  const save = useWrite('changes.setIdentity', { inlineError: true });
  const remove = useWrite('changes.removeOwnIdentity');
  const hint = (value: string) => /[<>]/.test(value) && t('identity.noBrackets');

  return (
    <FormDialog
      title={t('identity.title')}
      submitLabel={t('identity.save')}
      canSubmit={identitySchema.safeParse({ name, email }).success}
      onSubmit={() => save.mutateAsync({ name, email, scope })}
      onClose={onClose}
    >
      <TextField label={t('identity.name')} hint={hint(name)} value={name} onValue={setName} />
      <TextField label={t('identity.email')} hint={hint(email)} value={email} onValue={setEmail} />
      {hasOwnIdentity ? (
        <div className="line">
          <p className="dim">{t('identity.isOwn')}</p>
          <Button
            className="push"
            busy={remove.isPending}
            onClick={() => remove.mutate(undefined, { onSuccess: onClose })}
          >
            {t('identity.useGlobal')}
          </Button>
        </div>
      ) : (
        <SelectField<typeof scope>
          label={t('identity.scope')}
          value={scope}
          options={[
            { value: 'local', label: t('identity.local') },
            { value: 'global', label: t('identity.global') },
          ]}
          onValue={setScope}
        />
      )}
    </FormDialog>
  );
}
