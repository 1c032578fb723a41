import { Command } from 'cmdk';
import { useTranslation } from 'react-i18next';
import type { Choice } from '../app/choice';
import { Dialog } from './Dialog';
import { afterFocusReturns } from './focus';

export const shownPerGroup = 50;

export const exactFirst = (one?: Choice, other?: Choice) =>
  Number(other?.isExact ?? 0) - Number(one?.isExact ?? 0);

/** The first choices that contain every word of the search: an exact one, and then the earliest match. */
export function matchingChoices(choices: readonly Choice[], search: string): Choice[] {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const position = ({ text }: Choice) => text.toLowerCase().indexOf(words[0] ?? '');
  return choices
    .filter(({ text }) => words.every((word) => text.toLowerCase().includes(word)))
    .sort((one, other) => exactFirst(one, other) || position(one) - position(other))
    .slice(0, shownPerGroup);
}

interface PickerProps {
  title: string;
  placeholder: string;
  search: string;
  onSearch(search: string): void;
  /** Choices by heading. Empty groups are left out. */
  groups: Record<string, readonly Choice[]>;
  /** What the list lacks so far, and why. */
  notes?: readonly string[];
  isBusy?: boolean;
  /** A line below the list. */
  hint?: string;
  onClose(): void;
}

/** A dialog in which a user types, and picks one thing. */
export function Picker({
  title,
  placeholder,
  search,
  onSearch,
  groups,
  notes = [],
  isBusy,
  hint,
  onClose,
}: PickerProps) {
  const { t } = useTranslation();
  return (
    <Dialog title={title} wide={hint !== undefined} onClose={onClose}>
      <Command className="picker stack" label={placeholder} shouldFilter={false} vimBindings={false} loop>
        <Command.Input className="input" placeholder={placeholder} value={search} onValueChange={onSearch} />
        <Command.List label={title} aria-busy={isBusy}>
          <Command.Empty className="state">
            {notes.length > 0 ? t('nothingYet') : t('nothingMatches')}
          </Command.Empty>
          {Object.entries(groups)
            .filter(([, choices]) => choices.length > 0)
            .map(([heading, choices]) => (
              <Command.Group key={heading} heading={heading}>
                {choices.map(({ id, text, detail, run }) => (
                  <Command.Item
                    key={id}
                    value={id}
                    className="menu-item"
                    onSelect={() => {
                      onClose();
                      afterFocusReturns(run);
                    }}
                  >
                    <span className="ellipsis">{text}</span> {detail}
                  </Command.Item>
                ))}
              </Command.Group>
            ))}
        </Command.List>
        {hint && (
          <p className="dim small ellipsis" role="status" title={notes.join(' ')}>
            {notes.join(' ') || hint}
          </p>
        )}
      </Command>
    </Dialog>
  );
}
