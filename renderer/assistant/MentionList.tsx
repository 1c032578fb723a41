import { Braces, File, Folder, GitBranch, GitCommitHorizontal } from 'lucide-react';
import { type KeyboardEvent, useId, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { openMention, writeMention } from '../../core/assistant/context/mention-syntax';
import { visibleName } from '../ui/PathLabel';
import { type Completion, useCompletions } from './completions';

const icons = { file: File, folder: Folder, symbol: Braces, branch: GitBranch, commit: GitCommitHorizontal };

function keyOf({ kind, target }: Completion): string {
  return `${kind} ${target}`;
}

/** Completes the @ before the caret. `caret` is `null` while the field has no focus, or text is selected. */
export function useMentionList(
  text: string,
  caret: number | null,
  onChange: (text: string, caret: number) => void,
) {
  const id = useId();
  const [chosen, setChosen] = useState({ text, key: '' });
  const [closedAt, setClosedAt] = useState<string>();
  const before = text.slice(0, caret ?? 0);
  const mention = closedAt === text ? null : openMention(before);
  const completions = [...new Map(useCompletions(mention?.typed).map((one) => [keyOf(one), one])).values()];
  // By key, since symbols arrive later than files and would otherwise take the chosen place.
  const index = Math.max(
    0,
    completions.findIndex((one) => chosen.text === text && keyOf(one) === chosen.key),
  );
  const current = completions[index];

  function pick({ target }: Completion) {
    const head = `${before.slice(0, mention?.index)}${writeMention(target)} `;
    onChange(head + text.slice(before.length).replace(/^[\w./#-]* ?/, ''), head.length);
  }

  /** Returns whether the list handled the key. */
  function handleKey({ key, shiftKey }: KeyboardEvent): boolean {
    if (!current || shiftKey) return false;
    if (key === 'ArrowDown' || key === 'ArrowUp') {
      const next = completions.at((index + (key === 'ArrowDown' ? 1 : -1)) % completions.length);
      setChosen({ text, key: keyOf(next ?? current) });
    } else if (key === 'Escape') setClosedAt(text);
    else if (key === 'Tab' || (key === 'Enter' && current.target !== mention?.typed)) pick(current);
    else return false;
    return true;
  }

  return {
    handleKey,
    list: current && <MentionList id={id} completions={completions} current={current} onPick={pick} />,
    fieldProps: current && { 'aria-controls': id, 'aria-activedescendant': `${id}-${index}` },
  };
}

interface MentionListProps {
  id: string;
  completions: readonly Completion[];
  current: Completion;
  onPick(completion: Completion): void;
}

function MentionList({ id, completions, current, onPick }: MentionListProps) {
  const { t } = useTranslation('jobs');
  return (
    <div id={id} className="menu mention-list" role="listbox" aria-label={t('mentions.title')}>
      {completions.map((completion, index) => {
        const Icon = icons[completion.kind];
        return (
          <div
            key={keyOf(completion)}
            id={`${id}-${index}`}
            className="menu-item"
            role="option"
            tabIndex={-1}
            aria-selected={completion === current}
            data-highlighted={completion === current ? '' : undefined}
            title={completion.target}
            onMouseDown={(event) => {
              // The field keeps the focus.
              event.preventDefault();
              onPick(completion);
            }}
          >
            <Icon role="img" aria-hidden={false} aria-label={t(`mentions.${completion.kind}`)} />
            <span className="ellipsis">{visibleName(completion.label)}</span>{' '}
            <span className="push dim small ellipsis">{visibleName(completion.detail)}</span>
          </div>
        );
      })}
    </div>
  );
}
