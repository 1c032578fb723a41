import type { FileConflict, Resolution, Stop } from '../../core/schemas/conflict';
import { show } from '../app/navigation';
import { useWrite } from '../app/queries';
import { useApi } from '../app/window-state';
import { currentDraft, retireDraft } from './drafts';

export function showNextConflict(stop: Stop | null): void {
  const path = stop?.conflicts[0];
  show(path ? { kind: 'conflict', path } : { kind: 'working', staged: true }, { replace: true });
}

/** Resolves a file, then shows the next conflicted one. */
export function useResolve(conflict: FileConflict) {
  const { path, version } = conflict;
  const api = useApi();
  const { mutateAsync, isPending } = useWrite('conflicts.resolve');

  async function resolve(resolution: Resolution) {
    const seen = resolution.kind === 'text' ? (currentDraft(conflict)?.version ?? version) : version;
    await mutateAsync({ path, version: seen, resolution });
    retireDraft(conflict);
    if (resolution.kind !== 'text' || resolution.resolved)
      showNextConflict(await api('conflicts.stop', undefined));
  }

  // `useWrite` has already shown the failure.
  return { resolve: (resolution: Resolution) => void resolve(resolution).catch(() => {}), isPending };
}
