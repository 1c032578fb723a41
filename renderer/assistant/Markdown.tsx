import { createContext, memo, use } from 'react';
import type { CheckedCitation } from '../../core/assistant/citations';
import { type CheckedCommit, commitScheme, withCommitLinks } from '../../core/assistant/citing/commit-ids';
import { citationScheme } from '../../core/schemas/citation';
import { SafeMarkdown } from '../ui/SafeMarkdown';
import { CitationChip } from './CitationChip';
import { CodeBlock } from './CodeBlock';
import { CommitChip } from './CommitChip';
import { blocksOf } from './markdown-blocks';

interface References {
  citations: readonly CheckedCitation[];
  commits?: readonly CheckedCommit[];
}

const Checked = createContext<References>({ citations: [] });

function Citation({ uri }: { uri: string }) {
  const { citations, commits } = use(Checked);
  const commit = commits?.find(({ written }) => uri === commitScheme + written);
  if (commit) return <CommitChip {...commit} />;
  return <CitationChip uri={uri} verified={false} {...citations.find((checked) => checked.uri === uri)} />;
}

const chips = String.raw`((?:\[[^\n\]]*\]\(${citationScheme}[^\s)]*\)[,、 ]*)+)`;
/** Matches brackets that hold only citations. A chip needs none, and a line could end after the first. */
const bracketedChips = new RegExp(String.raw`(?: \(|（)${chips}[)）]`, 'g');

const Block = memo(function Block({ text }: { text: string }) {
  return (
    <SafeMarkdown text={text.replace(bracketedChips, ' $1')} Citation={Citation} CodeBlock={CodeBlock} />
  );
});

export function Markdown({ text, ...checked }: { text: string } & References) {
  return (
    <div className="markdown selectable">
      <Checked value={checked}>
        {blocksOf(withCommitLinks(text, checked.commits ?? [])).map((block, position) => (
          <Block key={String(position)} text={block} />
        ))}
      </Checked>
    </div>
  );
}
