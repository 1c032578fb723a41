import type { FileConflict, Resolution, Stop } from '../../core/schemas/conflict';
import type { ConflictDraft } from '../../core/schemas/drafts';
import { show } from '../app/navigation';
import { useWrite } from '../app/queries';
import { keepForRecovery } from '../app/recovery';
import { createRepositoryStore, useApi } from '../app/window-state';

/** Edits that are not saved to their files yet, by the `sidesVersion` of their conflict. */
const useDrafts = createRepositoryStore<Record<string, ConflictDraft>>(() => ({}));
keepForRecovery('conflicts', useDrafts);

export function useConflictDraft({ sidesVersion }: FileConflict): ConflictDraft | undefined {
  return useDrafts((drafts) => drafts[sidesVersion]);
}

/** `version` is that of the file on disk that the text began from. */
export function keepDraft({ sidesVersion }: FileConflict, version: string, text: string): void {
  useDrafts.setState({ [sidesVersion]: { version, text, savedAt: Date.now() } });
}

export function dropDraft({ sidesVersion }: FileConflict): void {
  useDrafts.setState(({ [sidesVersion]: _dropped, ...others }) => others, true);
}

export function showNextConflict(stop: Stop | null): void {
  const path = stop?.conflicts[0];
  show(path ? { kind: 'conflict', path } : { kind: 'working', staged: true }, { replace: true });
}

/** Resolves a file, then shows the next conflicted one. */
export function useResolve(conflict: FileConflict) {
  const { path, version, sidesVersion } = conflict;
  const api = useApi();
  const { mutateAsync, isPending } = useWrite('conflicts.resolve');

  async function resolve(resolution: Resolution) {
    const seen =
      resolution.kind === 'text' ? (useDrafts.getState()[sidesVersion]?.version ?? version) : version;
    await mutateAsync({ path, version: seen, resolution });
    dropDraft(conflict);
    if (resolution.kind !== 'text' || resolution.resolved)
      showNextConflict(await api('conflicts.stop', undefined));
  }

  // `useWrite` has already shown the failure.
  return { resolve: (resolution: Resolution) => void resolve(resolution).catch(() => {}), isPending };
}
