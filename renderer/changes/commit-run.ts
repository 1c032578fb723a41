import { useQueryClient } from '@tanstack/react-query';
import { useState } from 'react';
import type { CommitRequest } from '../../core/schemas/changes';
import { Refusal } from '../../core/schemas/refusal';
import { refresh } from '../app/queries';
import { currentApi, useApi } from '../app/window-state';
import { confirmCommit } from './commit-warnings';
import { useCommitDraft } from './draft';

export type CommitRun =
  { state: 'running'; output: string; cancel(): void } | { state: 'failed'; failure: Refusal } | null;

const keptOutputCharacters = 100_000;

export function useCommitRun(onCommitted: (id: string, output: string) => void) {
  const api = useApi();
  const client = useQueryClient();
  const [run, setRun] = useState<CommitRun>(null);

  async function start(request: CommitRequest): Promise<void> {
    const controller = new AbortController();
    let output = '';
    const onProgress = (text: string) => {
      output = (output + text).slice(-keptOutputCharacters);
      setRun({ state: 'running', output, cancel: () => controller.abort() });
    };
    onProgress('');
    try {
      // Skipping the hooks repeats a commit that was just asked about.
      const warnings = request.skipHooks
        ? []
        : await api('changes.commitWarnings', undefined, { signal: controller.signal });
      if (warnings.length > 0 && !(await confirmCommit(warnings))) return setRun(null);
      const id = await api('changes.commit', request, { signal: controller.signal, onProgress });
      if (currentApi() !== api) return;
      useCommitDraft.setState({ typed: null, amend: null });
      await refresh(client);
      setRun(null);
      onCommitted(id, output.trim());
    } catch (error) {
      const failure = Refusal.from(error);
      setRun(failure.code === 'cancelled' ? null : { state: 'failed', failure });
    }
  }

  return { run, start, dismiss: () => setRun(null) };
}
