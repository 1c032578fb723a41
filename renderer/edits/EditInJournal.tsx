import { useRead } from '../app/queries';
import { Checkpoints } from './Checkpoints';
import { Verdict } from './Checks';

/** How a journal entry's plan was verified, and its checkpoints, if that plan is an edit. */
export function EditInJournal({ id }: { id: string }) {
  const isEdit = useRead('plans.get', { id }).data?.operation.kind === 'edit';
  const edit = useRead('edits.get', { id }, { enabled: isEdit }).data;
  if (!edit?.run) return null;
  return (
    <>
      <Verdict run={edit.run} />
      <Checkpoints id={id} checkpoints={edit.checkpoints} />
    </>
  );
}
