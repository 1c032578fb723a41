import { t } from 'i18next';
import { Maximize2, X } from 'lucide-react';
import { useEffect, useRef } from 'react';
import { useTranslation } from 'react-i18next';
import { Button, IconButton } from '../ui/Button';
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
    if (output) box.current?.querySelector('.output')?.scrollTo({ top: Number.MAX_SAFE_INTEGER });
  }, [output]);

  if (run.state === 'running') {
    return output ? (
      <div ref={box} className="commit-progress" role="log" aria-label={t('output.title')}>
        <ProgramOutput text={output} />
      </div>
    ) : null;
  }
  return (
    <div ref={box} className="commit-progress">
      <Failure error={run.failure}>
        <div className="commit-failure-actions line">
          {run.failure.code === 'hook_failed' && (
            <Button variant="quiet" title={t('skipHooks.hint')} onClick={onSkipHooks}>
              {t('skipHooks.label')}
            </Button>
          )}
          <span className="push" />
          {output && (
            <IconButton icon={Maximize2} label={t('output.show')} onClick={() => showOutput(output)} />
          )}
          <IconButton icon={X} label={t('common:dismiss')} onClick={onDismiss} />
        </div>
      </Failure>
    </div>
  );
}
