import { useTranslation } from 'react-i18next';
import { useCommand } from '../app/commands';

const shortcuts = {
  focus: undefined,
  goToFile: 'Mod+T',
  find: 'Mod+F',
  nextMatch: 'F3',
  previousMatch: 'Shift+F3',
  nextFile: 'Alt+Down',
  previousFile: 'Alt+Up',
  nextChange: 'F7',
  previousChange: 'Shift+F7',
  markViewed: 'Mod+Alt+V',
  foldAll: undefined,
  unfoldAll: undefined,
  switchFolds: undefined,
  split: 'Mod+\\',
  ignoreWhitespace: 'Mod+Alt+W',
};

type Name = keyof typeof shortcuts;

function DiffCommand({ name, run }: { name: Name; run(): void }) {
  const { t } = useTranslation('diff');
  useCommand({
    id: `diff.${name}`,
    title: t(`command.${name}`),
    menu: 'view',
    shortcut: shortcuts[name],
    run,
  });
  return null;
}

/** Registers a command for each action that is given. */
export function DiffCommands(actions: { [Key in Name]?: (() => void) | null | false }) {
  return Object.entries(actions).map(
    ([name, run]) => run && <DiffCommand key={name} name={name as Name} run={run} />,
  );
}
