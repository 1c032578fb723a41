import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { Ref } from '../../core/schemas/git';
import type { Choice } from '../app/choice';
import { useRefs } from '../app/queries';
import { openDialog } from '../ui/Dialog';
import { matchingChoices, Picker } from '../ui/Picker';
import { Time } from '../ui/Time';
import { asRefName } from './BranchDialogs';

interface BranchQuestion {
  title: string;
  onPick(branch: Ref): void;
  localOnly?: boolean;
  /** The branch that is not offered, in place of the current one. */
  except?: Ref;
  /** Offers to create a branch by the name that is typed. */
  onCreate?(name: string): void;
  /** That is offered only once a name has been typed. */
  needsName?: boolean;
}

function BranchPicker({
  title,
  onPick,
  localOnly,
  except,
  needsName,
  onCreate,
  onClose,
}: BranchQuestion & { onClose(): void }) {
  const { t } = useTranslation('refs');
  const [search, setSearch] = useState('');
  const refs = useRefs().data ?? [];
  const ofKind = (kind: Ref['kind']): Choice[] =>
    refs
      .filter((ref) => ref.kind === kind && (except ? ref.fullName !== except.fullName : !ref.current))
      .map((ref) => ({
        id: ref.fullName,
        text: ref.name,
        detail: <Time short className="push dim small" date={ref.date} />,
        run: () => onPick(ref),
      }));
  const name = asRefName(search);
  const canCreate =
    onCreate && (name || !needsName) && !refs.some((ref) => ref.kind === 'branch' && ref.name === name);
  const create = {
    id: 'create',
    text: name ? t('branch.createNamed', { name }) : t('branch.new'),
    run: () => onCreate?.(name),
  };

  return (
    <Picker
      title={title}
      placeholder={t('branch.find')}
      search={search}
      onSearch={setSearch}
      groups={{
        [t('branch.local')]: matchingChoices(ofKind('branch'), search),
        [t('branch.remote')]: localOnly ? [] : matchingChoices(ofKind('remote'), search),
        [t('branch.create')]: canCreate ? [create] : [],
      }}
      onClose={onClose}
    />
  );
}

/** Asks for a branch other than the current one. */
export function pickBranch(question: BranchQuestion): void {
  openDialog((close) => <BranchPicker {...question} onClose={close} />);
}
