import { useEffect } from 'react';
import { type CommitDraft, emptyDraft, joinMessage } from '../../core/schemas/changes';
import type { Api } from '../app/api';
import { notifyFailure } from '../app/notices';
import { useRead, useStatus } from '../app/queries';
import { createVisitStore, currentApi, useApi } from '../app/window-state';

export type MessageParts = NonNullable<CommitDraft['typed']>;

export const useDraft = createVisitStore<CommitDraft>(() => emptyDraft);

export function changeDraft(change: Partial<CommitDraft>): void {
  useDraft.setState(change);
  currentApi()('changes.saveDraft', useDraft.getState()).catch(notifyFailure);
}

/** Going on with a stopped operation commits the message that was typed for it, which then leaves the box. */
export async function dropUsedMessage(api: Api): Promise<void> {
  const { typed } = useDraft.getState();
  const saved = typed && (await api('changes.draft', undefined).catch(() => null));
  if (saved && !saved.typed && useDraft.getState().typed === typed) useDraft.setState({ typed: null });
}

export function splitMessage(message: string): MessageParts {
  const [summary = '', ...rest] = message.split(/\r?\n/);
  return { summary, description: rest.join('\n').replace(/^\n+/, '') };
}

export function isBlank({ summary, description }: MessageParts): boolean {
  return (summary + description).trim() === '';
}

export type NextCommit = ReturnType<typeof useNextCommit>;

/** The commit that the box would make now: what was typed, over what Git would start from. */
export function useNextCommit() {
  const api = useApi();
  const draft = useDraft();
  const status = useStatus().data;
  const canAmend =
    Boolean(status?.head) && status?.operation !== 'merge' && status?.operation !== 'cherry-pick';
  const amend = canAmend && draft.amend === status?.head ? draft.amend : null;
  const query = useRead('changes.commitContext', { amend }, { keepPrevious: true });
  const start = query.data?.start ?? null;

  useEffect(() => {
    const left = new AbortController();
    api('changes.draft', undefined).then((saved) => {
      if (!left.signal.aborted && useDraft.getState() === emptyDraft) useDraft.setState(saved);
    }, notifyFailure);
    return () => left.abort();
  }, [api]);

  // A box that was emptied by hand takes the next message that Git prepares.
  useEffect(() => {
    const { typed } = useDraft.getState();
    if (start?.text && typed && isBlank(typed)) changeDraft({ typed: null });
  }, [start?.text]);

  const { typed } = draft;
  const parts = typed ?? splitMessage(start?.text ?? '');
  return {
    ...draft,
    amend,
    canAmend,
    status,
    context: query.data,
    contextFailure: query.error,
    parts,
    message: typed ? joinMessage(typed) : (start?.text ?? ''),
    /** As in Git, a template is not a message until it has been edited. */
    hasMessage:
      parts.summary.trim() !== '' &&
      (typed !== null || (start?.source !== 'template' && !query.isPlaceholderData)),
  };
}
