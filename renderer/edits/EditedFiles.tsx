import { ChevronDown, ChevronRight } from 'lucide-react';
import { useMemo, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { FileCard } from '../../core/schemas/edit';
import { Button } from '../ui/Button';
import { ChangeLetter, PathLabel, visibleName } from '../ui/PathLabel';
import { Patch } from './Patch';
import { patchLines } from './patch-lines';

const filesAtOnce = 50;
/** Diffs start expanded until they add up to this many lines. */
const openLines = 400;
const kinds = { create: 'added', modify: 'modified', delete: 'deleted', rename: 'renamed' } as const;

interface FileApproval {
  approved: ReadonlySet<string>;
  onChange(approved: ReadonlySet<string>): void;
}

interface FileProps {
  file: FileCard;
  startsOpen: boolean;
  isDeclined: boolean;
  approval: FileApproval | undefined;
}

function FileDiff({ file: { patch, change } }: { file: FileCard }) {
  const { t } = useTranslation('edits');
  const lines = useMemo(() => patchLines(patch), [patch]);
  if (lines.length > 0) return <Patch lines={lines} />;
  return <p className="dim small">{t(change === 'rename' ? 'sameContent' : 'noLines')}</p>;
}

function File({ file, startsOpen, isDeclined, approval }: FileProps) {
  const { t } = useTranslation('edits');
  const [chosen, setChosen] = useState<boolean>();
  const isOpen = chosen ?? startsOpen;
  const { path, oldPath, change, reason, additions, deletions, flags } = file;
  const Chevron = isOpen ? ChevronDown : ChevronRight;
  return (
    <li>
      <div className="line">
        {approval && (
          <input
            type="checkbox"
            aria-label={t('approveFile', { path })}
            checked={approval.approved.has(path)}
            onChange={() => approval.onChange(approval.approved.symmetricDifference(new Set([path])))}
          />
        )}
        <button type="button" className="line" aria-expanded={isOpen} onClick={() => setChosen(!isOpen)}>
          <Chevron className="dim" />
          <ChangeLetter kind={kinds[change]} /> <PathLabel path={path} />{' '}
          <span className="push small figures">
            {additions > 0 && <span className="ok">+{additions}</span>}{' '}
            {deletions > 0 && <span className="bad">−{deletions}</span>}
          </span>
        </button>
      </div>
      {(flags.length > 0 || isDeclined) && (
        <p className="line buttons">
          {isDeclined && <span className="tag dim">{t('declined')}</span>}
          {flags.map((flag) => (
            <span key={flag} className="tag warn">
              {t(`flag.${flag}`)}
            </span>
          ))}
        </p>
      )}
      {oldPath !== path && <p className="dim small">{t('renamedFrom', { path: visibleName(oldPath) })}</p>}
      {reason && (
        <p className="dim small">
          <q>{visibleName(reason.replace(/\s+/g, ' '))}</q>
        </p>
      )}
      {isOpen && <FileDiff file={file} />}
    </li>
  );
}

interface EditedFilesProps {
  files: readonly FileCard[];
  /** Whether the diffs are yet to be read. */
  isPending: boolean;
  declined: readonly string[];
  approval: FileApproval | undefined;
}

export function EditedFiles({ files, isPending, declined, approval }: EditedFilesProps) {
  const { t } = useTranslation('edits');
  const [count, setCount] = useState(filesAtOnce);
  let lines = 0;
  return (
    <>
      <ul className="edited-files" aria-label={t('files')}>
        {files.slice(0, count).map((file) => {
          const startsOpen = isPending && file.change !== 'delete' && lines < openLines;
          if (startsOpen) lines += file.additions + file.deletions;
          const isDeclined = declined.includes(file.path);
          return <File key={file.path} {...{ file, startsOpen, isDeclined, approval }} />;
        })}
      </ul>
      {files.length > count && (
        <Button onClick={() => setCount(count + filesAtOnce)}>
          {t('moreFiles', { count: files.length - count })}
        </Button>
      )}
    </>
  );
}
