import { shortId } from '../../core/schemas/git';
import { show } from '../app/navigation';
import { useRead } from '../app/queries';
import { Button } from '../ui/Button';
import { Time } from '../ui/Time';

/** Names the commit that a file or a tree is from, and leads to it. */
export function CommitLine({ id }: { id: string }) {
  const commit = useRead('history.describe', [id]).data?.[0];
  return (
    <Button variant="quiet" className="commit-line" onClick={() => show({ kind: 'commit', id })}>
      <span className="mono">{shortId(id)}</span> <span className="ellipsis">{commit?.subject}</span>{' '}
      {commit && <Time date={commit.date} />}
    </Button>
  );
}
