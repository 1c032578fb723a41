import './edits.css';
import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import { Button } from '../ui/Button';
import { visibleName } from '../ui/PathLabel';
import type { PatchLine } from './patch-lines';

const linesAtFirst = 300;
const linesAtOnce = 2000;
const charactersAtFirst = 1000;
const signs = { added: '+', removed: '−', kept: '', hunk: '', remark: '' };

function Code({ text }: { text: string }) {
  const { t } = useTranslation('edits');
  const [isWhole, setIsWhole] = useState(false);
  const shown = isWhole ? text : text.slice(0, charactersAtFirst);
  return (
    <code>
      {shown.split('\t').map(visibleName).join('\t')}
      {shown !== text && (
        <Button onClick={() => setIsWhole(true)}>
          {t('moreCharacters', { count: text.length - shown.length })}
        </Button>
      )}
    </code>
  );
}

/** Lines wrap and control characters show, so that nothing which is approved can hide. */
export function Patch({ lines }: { lines: readonly PatchLine[] }) {
  const { t } = useTranslation('edits');
  const [count, setCount] = useState(linesAtFirst);
  return (
    <div className="patch">
      {lines.slice(0, count).map(({ kind, number, text }, index) => (
        <div key={index} data-kind={kind}>
          <span>{number}</span>
          <span>{signs[kind]}</span>
          <Code text={kind === 'remark' ? t('noLastLineEnd') : text} />
        </div>
      ))}
      {lines.length > count && (
        <Button variant="quiet" onClick={() => setCount(count + linesAtOnce)}>
          {t('moreLines', { count: lines.length - count })}
        </Button>
      )}
    </div>
  );
}
