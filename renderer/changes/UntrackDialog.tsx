import { t } from 'i18next';
import { useState } from 'react';
import type { MenuItem } from '../app/menu-item';
import { useWrite } from '../app/queries';
import { FormDialog, openDialog } from '../ui/Dialog';
import { Checkbox } from '../ui/Field';
import { visibleName } from '../ui/PathLabel';

function UntrackDialog({ paths, onClose }: { paths: string[]; onClose(): void }) {
  const [ignore, setIgnore] = useState(true);
  const untrack = useWrite('changes.untrack', { inlineError: true });
  const count = paths.length;
  return (
    <FormDialog
      title={
        count === 1
          ? t('changes:untrack.file', { path: visibleName(paths[0] ?? '') })
          : t('changes:untrack.files', { amount: count })
      }
      submitLabel={t('changes:untrack.submit')}
      onSubmit={() => untrack.mutateAsync({ paths, ignore })}
      onClose={onClose}
    >
      <p>{t('changes:untrack.explanation', { count })}</p>
      <Checkbox label={t('changes:ignore.shared')} checked={ignore} onValue={setIgnore} />
    </FormDialog>
  );
}

export function untrackItem(paths: string[]): MenuItem {
  return {
    label: t('changes:untrack.ask'),
    run: () => openDialog((close) => <UntrackDialog paths={paths} onClose={close} />),
  };
}
