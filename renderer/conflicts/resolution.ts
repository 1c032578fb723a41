import type { FileConflict, Resolution, Stop } from '../../core/schemas/conflict';
import { show } from '../app/navigation';
import { useWrite } from '../app/queries';
import { outliveCrash } from '../app/recovery';
import { createVisitStore, useApi } from '../app/window-state';

/** Edits that are not saved yet, by path, with the version that they began from. They outlive a look elsewhere. */
export const useDrafts = createVisitStore<Partial<Record<string, { version: string; text: string }>>>(
  () => ({}),
);
outliveCrash('conflicts', useDrafts);

export function dropDraft(path: string): void {
  useDrafts.setState(({ [path]: _dropped, ...others }) => others, true);
}

export function showNextConflict(stop: Stop | null): void {
  const path = stop?.conflicts[0];
  show(path ? { kind: 'conflict', path } : { kind: 'working', staged: true }, { replace: true });
}

/** Settles a file, then goes on to the next one in conflict. */
export function useResolve({ path, version }: FileConflict) {
  const api = useApi();
  const { mutateAsync, isPending } = useWrite('conflicts.resolve');

  async function resolve(resolution: Resolution) {
    const seen = resolution.kind === 'text' ? (useDrafts.getState()[path]?.version ?? version) : version;
    await mutateAsync({ path, version: seen, resolution });
    dropDraft(path);
    if (resolution.kind !== 'text' || resolution.resolved)
      showNextConflict(await api('conflicts.stop', undefined));
  }

  // `useWrite` has already shown the failure.
  return { resolve: (resolution: Resolution) => void resolve(resolution).catch(() => {}), isPending };
}
