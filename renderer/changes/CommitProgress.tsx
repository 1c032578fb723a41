import { t } from 'i18next';
import { useEffect, useRef } from 'react';
import { useTranslation } from 'react-i18next';
import { Button } from '../ui/Button';
import { Dialog, openDialog } from '../ui/Dialog';
import { Failure, ProgramOutput } from '../ui/States';
import type { CommitRun } from './commit-run';

export function showOutput(output: string): void {
  openDialog((close) => (
    <Dialog wide title={t('changes:output.title')} onClose={close}>
      <div className="commit-output-full">
        <ProgramOutput text={output} />
      </div>
    </Dialog>
  ));
}

interface CommitProgressProps {
  run: NonNullable<CommitRun>;
  onSkipHooks(): void;
  onDismiss(): void;
}

/** What the hooks are printing, or why the commit failed. */
export function CommitProgress({ run, onSkipHooks, onDismiss }: CommitProgressProps) {
  const { t } = useTranslation(['changes', 'common']);
  const box = useRef<HTMLDivElement>(null);
  const output = run.state === 'running' ? run.output : run.failure.output;

  useEffect(() => {
    const shown = box.current?.querySelector('.output');
    if (output) shown?.scrollTo({ top: shown.scrollHeight });
  }, [output]);

  if (run.state === 'running') {
    return output ? (
      <div ref={box} className="commit-popover" role="log" aria-label={t('output.title')}>
        <ProgramOutput text={output} />
      </div>
    ) : null;
  }
  return (
    <div ref={box} className="commit-popover">
      <Failure error={run.failure} />
      <div className="line">
        {run.failure.code === 'hook_failed' && (
          <Button title={t('skipHooks.hint')} onClick={onSkipHooks}>
            {t('skipHooks.label')}
          </Button>
        )}
        <Button className="push" onClick={onDismiss}>
          {t('common:dismiss')}
        </Button>
      </div>
    </div>
  );
}
