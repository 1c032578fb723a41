import { Columns2, Pilcrow } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import { IconButton } from '../ui/Button';
import { DiffCommands } from './DiffCommands';
import { splitView, whitespaceIgnored } from './preferences';

/** The buttons and commands for whitespace and split view. */
export function DiffOptions() {
  const { t } = useTranslation('diff');
  const isSplit = splitView.useValue();
  const ignoresWhitespace = whitespaceIgnored.useValue();
  const toggleSplit = () => splitView.set(!isSplit);
  const toggleWhitespace = () => whitespaceIgnored.set(!ignoresWhitespace);
  return (
    <>
      <DiffCommands split={toggleSplit} ignoreWhitespace={toggleWhitespace} />
      <IconButton
        icon={Pilcrow}
        label={t('ignoreWhitespace')}
        aria-pressed={ignoresWhitespace}
        onClick={toggleWhitespace}
      />
      <IconButton icon={Columns2} label={t('split')} aria-pressed={isSplit} onClick={toggleSplit} />
    </>
  );
}
