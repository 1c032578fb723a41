import { KeyRound, Settings2, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { formatIdentity } from '../../core/schemas/changes';
import { type Command, useCommand } from '../app/commands';
import type { MenuItem } from '../app/menu-item';
import { Button, IconButton } from '../ui/Button';
import { openDialog } from '../ui/Dialog';
import { Checkbox } from '../ui/Field';
import { MenuButton } from '../ui/Menu';
import { CoAuthorPicker } from './CoAuthorPicker';
import { changeDraft, type NextCommit } from './draft';
import { IdentityDialog } from './IdentityDialog';

function useOptionCommands({ amend, canAmend, signOff, status, context }: NextCommit) {
  const { t } = useTranslation('changes');
  const command = (
    name: 'amend' | 'signOff' | 'coAuthor' | 'identity',
    enabled: boolean,
    run: () => void,
  ): Command => ({
    id: `changes.${name}`,
    title: t(`commands.${name}`),
    menu: 'repository',
    enabled,
    run,
  });
  const commands = {
    amend: command('amend', canAmend, () => changeDraft({ amend: amend ? null : (status?.head ?? null) })),
    signOff: command('signOff', true, () => changeDraft({ signOff: !signOff })),
    coAuthor: command('coAuthor', true, () =>
      openDialog((close) => <CoAuthorPicker author={context?.identity ?? null} onClose={close} />),
    ),
    identity: command('identity', context !== undefined, () =>
      openDialog((close) => context && <IdentityDialog context={context} onClose={close} />),
    ),
  };
  useCommand(commands.amend);
  useCommand(commands.signOff);
  useCommand(commands.coAuthor);
  useCommand(commands.identity);
  return commands;
}

function Trailer({ text, detail, onRemove }: { text: string; detail?: string; onRemove(): void }) {
  const { t } = useTranslation('changes');
  return (
    <li className="line dim small">
      <span className="ellipsis" title={detail}>
        {text}
      </span>
      <IconButton className="push" icon={X} label={t('remove', { text })} onClick={onRemove} />
    </li>
  );
}

/** Who commits, with whom, and whether it replaces the last commit. `children` end the same line. */
export function CommitOptions({ next, children }: { next: NextCommit; children: ReactNode }) {
  const { t } = useTranslation('changes');
  const { amend, canAmend, signOff, coAuthors, typed, context } = next;
  const commands = useOptionCommands(next);
  const identity = context?.identity;
  const menu = (): MenuItem[] => [
    { label: commands.signOff.title, checked: signOff, run: commands.signOff.run },
    { label: commands.coAuthor.title, run: commands.coAuthor.run },
    { label: commands.identity.title, disabled: !context, run: commands.identity.run },
    'separator',
    typed && context?.start
      ? { label: t(`startOver.${context.start.source}`), run: () => changeDraft({ typed: null }) }
      : false,
  ];

  return (
    <>
      {(signOff || coAuthors.length > 0) && (
        <ul className="commit-trailers">
          {coAuthors.map((person) => (
            <Trailer
              key={person.email}
              text={t('coAuthor.with', { name: person.name })}
              detail={formatIdentity(person)}
              onRemove={() => changeDraft({ coAuthors: coAuthors.filter((other) => other !== person) })}
            />
          ))}
          {signOff && <Trailer text={t('signedOff')} onRemove={commands.signOff.run} />}
        </ul>
      )}
      <div className="commit-options line">
        <Checkbox
          label={t('amend.label')}
          checked={amend !== null}
          disabled={!canAmend}
          onValue={commands.amend.run}
        />
        <Button
          variant="quiet"
          className="commit-identity"
          title={identity ? t('identity.current', { identity: formatIdentity(identity) }) : undefined}
          disabled={!context}
          onClick={commands.identity.run}
        >
          {context?.signs && <KeyRound role="img" aria-hidden={false} aria-label={t('identity.signs')} />}
          <span className={identity ? 'ellipsis' : 'ellipsis warn'}>
            {context && (identity?.email ?? t('identity.missing'))}
          </span>
        </Button>
        <MenuButton items={menu}>
          <IconButton icon={Settings2} label={t('options')} />
        </MenuButton>
        {children}
      </div>
    </>
  );
}
