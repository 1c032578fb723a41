import { ShieldAlert } from 'lucide-react';
import { Fragment } from 'react';
import { useTranslation } from 'react-i18next';
import type { ConfiguredProgram } from '../../core/schemas/git';
import { useApi, useRepository } from '../app/window-state';
import { Button } from '../ui/Button';
import { FormDialog, openDialog } from '../ui/Dialog';
import { visibleName } from '../ui/PathLabel';
import { ProgramOutput } from '../ui/States';

function TrustDialog({ programs, onClose }: { programs: ConfiguredProgram[]; onClose(): void }) {
  const { t } = useTranslation('window');
  const api = useApi();
  return (
    <FormDialog
      title={t('trust.title')}
      submitLabel={t('trust.allow')}
      onSubmit={() => api('repository.trust', { programs })}
      onClose={onClose}
    >
      <p>{t('trust.explanation')}</p>
      {Array.from(
        Map.groupBy(programs, ({ submodule }) => submodule ?? ''),
        ([path, own]) => (
          <Fragment key={path}>
            {path && <p>{t('trust.inSubmodule', { path: visibleName(path) })}</p>}
            <ProgramOutput text={own.map(({ key, value }) => visibleName(`${key} = ${value}`)).join('\n')} />
          </Fragment>
        ),
      )}
    </FormDialog>
  );
}

export function TrustBanner() {
  const { t } = useTranslation('window');
  const { untrusted, readOnly } = useRepository();
  if (untrusted.length === 0) return null;
  return (
    <div className="banner" role="status">
      <ShieldAlert className="warn" />
      {t(readOnly ? 'trust.readOnly' : 'trust.noNetwork')}
      <Button
        className="push"
        onClick={() => openDialog((close) => <TrustDialog programs={[...untrusted]} onClose={close} />)}
      >
        {t('trust.review')}
      </Button>
    </div>
  );
}
