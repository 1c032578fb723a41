import { useTranslation } from 'react-i18next';
import type { WriteProgram } from '../../core/schemas/git';
import { visibleName } from './PathLabel';
import { ProgramOutput } from './States';

const mostOpen = 2;

function Hook({ program, isOpen }: { program: WriteProgram; isOpen: boolean }) {
  const { t } = useTranslation('network');
  const { key, value, events, script, submodule } = program;
  const isFile = script !== undefined;
  const text = isFile ? script || t('hooks.notText') : value;
  const place = [
    submodule && t('hooks.inSubmodule', { path: submodule }),
    isFile ? value : events?.join(', '),
  ];
  return (
    <details open={isOpen || !isFile}>
      <summary className="wrapping">
        <b>{visibleName(key)}</b>{' '}
        <span className="dim small">{visibleName(place.filter(Boolean).join(' · '))}</span>
      </summary>
      <ProgramOutput
        text={text
          .trimEnd()
          .split(/\r?\n/)
          .map((line) => visibleName(line.replaceAll('\t', '  ')))
          .join('\n')}
      />
    </details>
  );
}

/** The hooks and programs that a user is asked about, each with what it runs. */
export function HookList({ programs }: { programs: readonly WriteProgram[] }) {
  const { t } = useTranslation('network');
  return (
    <>
      <p>{t('hooks.explanation')}</p>
      {programs.map((program) => (
        <Hook key={program.fingerprint} program={program} isOpen={programs.length <= mostOpen} />
      ))}
    </>
  );
}
