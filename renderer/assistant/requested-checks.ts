import type { CheckRequest, ChecksPreview, ChecksReport } from '../../core/schemas/verification';
import type { Api } from '../app/api';

/** Checks that the model has asked for, with their latest state. */
export interface RequestedChecks extends ChecksPreview {
  id: number;
  state: 'asked' | 'declined' | 'running' | 'ended' | 'refused';
  /** Aborted once the answer has been stopped, which also ends the checks. */
  signal: AbortSignal;
  decide(isAgreed: boolean): void;
}

let lastId = 0;

/** Shows a request through `show`, waits for the person's click, and then runs the checks. */
export async function askToRunChecks(
  api: Api,
  request: CheckRequest,
  signal: AbortSignal,
  show: (requested: RequestedChecks) => void,
): Promise<ChecksReport | null> {
  const preview = await api('edits.previewChecks', request, { signal });
  signal.throwIfAborted();
  const { promise: decision, resolve: decide, reject } = Promise.withResolvers<boolean>();
  signal.addEventListener('abort', () => reject(signal.reason));
  const requested: RequestedChecks = { ...preview, id: ++lastId, state: 'asked', signal, decide };
  const update = (change: Partial<RequestedChecks>) => show({ ...Object.assign(requested, change) });
  update({});
  const isAgreed = await decision;
  update({ state: isAgreed ? 'running' : 'declined' });
  if (!isAgreed) return null;
  try {
    const { fingerprint } = preview.setup;
    const report = await api('edits.runChecks', { request, fingerprint }, { signal, onProgress: update });
    update({ state: 'ended' });
    return report;
  } catch (error) {
    update({ state: 'refused' });
    throw error;
  }
}
