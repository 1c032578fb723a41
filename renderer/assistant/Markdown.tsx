import { createContext, memo, use } from 'react';
import type { CheckedCitation } from '../../core/assistant/citations';
import { SafeMarkdown } from '../ui/SafeMarkdown';
import { CitationChip } from './CitationChip';
import { blocksOf } from './markdown-blocks';

const Citations = createContext<readonly CheckedCitation[]>([]);

function Citation({ uri }: { uri: string }) {
  return (
    <CitationChip uri={uri} verified={false} {...use(Citations).find((checked) => checked.uri === uri)} />
  );
}

const Block = memo(function Block({ text }: { text: string }) {
  return <SafeMarkdown text={text} Citation={Citation} />;
});

export function Markdown({ text, citations }: { text: string; citations: readonly CheckedCitation[] }) {
  return (
    <div className="markdown selectable">
      <Citations value={citations}>
        {blocksOf(text).map((block, position) => (
          <Block key={String(position)} text={block} />
        ))}
      </Citations>
    </div>
  );
}
