import { Command } from 'cmdk';
import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { runCommand, useCommands } from '../app/commands';
import { openRepository } from '../app/desktop';
import { show } from '../app/navigation';
import { useRead } from '../app/queries';
import { useWindowState } from '../app/window-state';
import { runPlan } from '../plans/propose';
import { Dialog } from '../ui/Dialog';
import { Shortcut } from './Shortcut';

interface Choice {
  id: string;
  text: string;
  detail?: ReactNode;
  run(): unknown;
}

const shownPerGroup = 50;

function matching(choices: Choice[], search: string): Choice[] {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const position = ({ text }: Choice) => text.toLowerCase().indexOf(words[0] ?? '');
  return choices
    .filter(({ text }) => words.every((word) => text.toLowerCase().includes(word)))
    .sort((one, other) => position(one) - position(other))
    .slice(0, shownPerGroup);
}

export function Palette({ onClose }: { onClose(): void }) {
  const { t } = useTranslation('window');
  const { repository } = useWindowState();
  const [search, setSearch] = useState('');
  const commands = Object.values(useCommands()).filter(({ id, enabled }) => enabled && id !== 'palette');
  const refs = useRead('repository.refs', undefined, { enabled: repository !== null }).data ?? [];
  const recent = useRead('recent.list', undefined).data ?? [];

  const groups: Record<string, Choice[]> = {
    [t('palette.commands')]: commands.map(({ id, title, shortcut }) => ({
      id,
      text: title,
      detail: <Shortcut keys={shortcut} />,
      run: () => runCommand(id),
    })),
    [t('palette.branches')]: refs
      .filter(({ kind, current }) => kind === 'branch' && !current)
      .map(({ fullName, name }) => ({
        id: fullName,
        text: t('palette.switchTo', { name }),
        run: () => runPlan({ kind: 'switch', branch: name }),
      })),
    [t('palette.refs')]: (search ? refs : []).map(({ fullName, name, commit }) => ({
      id: `show ${fullName}`,
      text: t('palette.goTo', { name }),
      run: () => show({ kind: 'commit', id: commit }),
    })),
    [t('recent')]: recent
      .filter(({ root, exists }) => exists && root !== repository?.root)
      .map(({ root, name }) => ({
        id: root,
        text: name,
        detail: <span className="push dim small ellipsis">{root}</span>,
        run: () => openRepository(root),
      })),
  };

  return (
    <Dialog title={t('palette.title')} onClose={onClose}>
      <Command className="palette stack" label={t('palette.placeholder')} shouldFilter={false} loop>
        <Command.Input
          className="input"
          placeholder={t('palette.placeholder')}
          value={search}
          onValueChange={setSearch}
        />
        <Command.List label={t('palette.commands')}>
          <Command.Empty className="state">{t('palette.nothing')}</Command.Empty>
          {Object.entries(groups)
            .map(([heading, choices]) => [heading, matching(choices, search)] as const)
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
                      // Once the palette has let go of the focus, which the command may want.
                      setTimeout(() => setTimeout(run));
                    }}
                  >
                    <span className="ellipsis">{text}</span>
                    {detail}
                  </Command.Item>
                ))}
              </Command.Group>
            ))}
        </Command.List>
      </Command>
    </Dialog>
  );
}
