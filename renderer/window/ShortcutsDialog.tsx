import { useTranslation } from 'react-i18next';
import { menuNames } from '../../core/api/window';
import { useCommands } from '../app/commands';
import { Dialog } from '../ui/Dialog';
import { Shortcut } from '../ui/Shortcut';

export function ShortcutsDialog({ onClose }: { onClose(): void }) {
  const { t } = useTranslation('window');
  const commands = Object.values(useCommands()).filter(({ shortcut }) => shortcut);
  const groups = menuNames.map((name) => ({ name, members: commands.filter(({ menu }) => menu === name) }));
  return (
    <Dialog title={t('shortcuts')} wide onClose={onClose}>
      <div className="shortcut-groups">
        {groups
          .filter(({ members }) => members.length > 0)
          .map(({ name, members }) => (
            <section key={name}>
              <h3>{t(`menu.${name}`)}</h3>
              {members.map(({ id, title, shortcut }) => (
                <div className="line" key={id}>
                  {title}
                  <Shortcut keys={shortcut} />
                </div>
              ))}
            </section>
          ))}
      </div>
    </Dialog>
  );
}
