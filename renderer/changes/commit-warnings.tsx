import i18next from 'i18next';
import { english, type Message } from '../../core/schemas/message';
import { translateMessage } from '../app/language';
import { FormDialog, openDialog } from '../ui/Dialog';

const t = i18next.getFixedT(null, 'changes');
const mostShown = 10;

/** Shows the warnings, and resolves to whether the user wants to commit anyway. */
export function confirmCommit(warnings: readonly Message[]): Promise<boolean> {
  return new Promise((resolve) => {
    openDialog((close) => (
      <FormDialog
        title={t('commit.askTitle')}
        submitLabel={t('commit.anyway')}
        danger
        onSubmit={async () => resolve(true)}
        onClose={() => {
          close();
          resolve(false);
        }}
      >
        {warnings.slice(0, mostShown).map((warning) => (
          <p key={english(warning)}>{translateMessage(warning)}</p>
        ))}
        {warnings.length > mostShown && (
          <p>{t('commit.moreWarnings', { more: warnings.length - mostShown })}</p>
        )}
      </FormDialog>
    ));
  });
}
