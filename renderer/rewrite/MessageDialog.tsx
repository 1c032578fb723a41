import { useQuery } from '@tanstack/react-query';
import { type KeyboardEvent, useId, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { isComposing } from '../app/keys';
import { createRepositoryStore } from '../app/window-state';
import { FormDialog, openDialog } from '../ui/Dialog';
import { Loaded } from '../ui/States';

interface MessageQuestion {
  title: string;
  submitLabel: string;
  /** Names the edit, so that a message whose card was rejected is offered again. */
  name: string;
  read(): Promise<string>;
  /** Returns whether the edit is done. */
  onSubmit(message: string): Promise<boolean>;
}

const useUnsent = createRepositoryStore<Record<string, string | undefined>>(() => ({}));

function focusEndOfSubject(field: HTMLTextAreaElement | null): void {
  const end = field?.value.split('\n', 1)[0]?.length ?? 0;
  field?.setSelectionRange(end, end);
  // The dialog notes what had the focus first, so that it can give it back.
  queueMicrotask(() => field?.focus());
}

function submitOnKey({
  key,
  ctrlKey,
  metaKey,
  currentTarget,
  nativeEvent,
}: KeyboardEvent<HTMLTextAreaElement>) {
  if (key === 'Enter' && (ctrlKey || metaKey) && !isComposing(nativeEvent))
    currentTarget.form?.requestSubmit();
}

function MessageDialog({ name, read, onSubmit, ...dialog }: MessageQuestion & { onClose(): void }) {
  const { t } = useTranslation('rewrite');
  const query = useQuery({ queryKey: ['message to edit', useId()], queryFn: read, gcTime: 0 });
  const [typed, setTyped] = useState(useUnsent.getState()[name]);
  const message = typed ?? query.data ?? '';

  async function submit() {
    useUnsent.setState({ [name]: (await onSubmit(message)) ? undefined : message });
  }

  return (
    <FormDialog
      {...dialog}
      wide
      approves={name}
      canSubmit={query.isSuccess && message.trim() !== ''}
      onSubmit={submit}
    >
      <Loaded query={query}>
        {() => (
          <textarea
            ref={focusEndOfSubject}
            className="input mono"
            rows={10}
            aria-label={t('message')}
            value={message}
            onChange={(event) => setTyped(event.target.value)}
            onKeyDown={submitOnKey}
          />
        )}
      </Loaded>
    </FormDialog>
  );
}

/** Opens at once, so that what is typed next is never taken for more of History's keys. */
export function askForMessage(question: MessageQuestion): void {
  openDialog((close) => <MessageDialog {...question} onClose={close} />);
}
