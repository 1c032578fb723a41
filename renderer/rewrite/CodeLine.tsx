import { visibleName } from '../ui/PathLabel';

const signs = { added: '+', removed: '−', context: '' };
const mostCharacters = 500;

export function CodeLine({
  kind,
  number,
  text,
}: {
  kind: keyof typeof signs;
  number?: number;
  text: string;
}) {
  const shown = text
    .slice(0, mostCharacters)
    .replace(/\r?\n$/, '')
    .split('\t')
    .map(visibleName)
    .join('\t');
  return (
    <span className="code-line mono" data-kind={kind}>
      <span className="dim">{number}</span>
      <span>{signs[kind]}</span>
      <span className="ellipsis" title={shown}>
        {shown}
      </span>
    </span>
  );
}
