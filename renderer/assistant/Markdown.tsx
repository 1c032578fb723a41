import { createContext, memo, type ReactNode, use } from 'react';
import { useTranslation } from 'react-i18next';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import type { CheckedCitation } from '../../core/assistant/citations';
import { citationScheme } from '../../core/schemas/citation';
import { useApi } from '../app/window-state';
import { FormDialog, openDialog } from '../ui/Dialog';
import { ProgramOutput } from '../ui/States';
import { CitationChip } from './CitationChip';
import { blocksOf } from './markdown-blocks';

const Citations = createContext<readonly CheckedCitation[]>([]);

function OpenLinkDialog({ url, onClose }: { url: URL; onClose(): void }) {
  const { t } = useTranslation('assistant');
  const api = useApi();
  return (
    <FormDialog
      title={t('link.title', { host: url.host })}
      submitLabel={t('link.open')}
      onSubmit={() => api('desktop.openLink', url.href)}
      onClose={onClose}
    >
      <p>{t('link.warning')}</p>
      <ProgramOutput text={url.href} />
    </FormDialog>
  );
}

function Link({ href = '', children }: { href?: string; children?: ReactNode }) {
  const citations = use(Citations);
  if (href.startsWith(citationScheme)) {
    return <CitationChip uri={href} verified={false} {...citations.find(({ uri }) => uri === href)} />;
  }
  const url = URL.parse(href);
  if (url?.protocol !== 'https:') return children;
  const confirm = () => openDialog((close) => <OpenLinkDialog url={url} onClose={close} />);
  return (
    <button type="button" className="outside-link" title={url.href} onClick={confirm}>
      {children}
    </button>
  );
}

function Code({ className, children }: { className?: string; children?: ReactNode }) {
  if (className !== 'language-diff') return <code>{children}</code>;
  const rows = String(children ?? '')
    .trimEnd()
    .split('\n');
  return rows.map((row, position) => (
    <code key={String(position)} className="diff-row" data-sign={row.charAt(0)}>
      {row}
    </code>
  ));
}

const Heading = ({ children }: { children?: ReactNode }) => <h3>{children}</h3>;

// No element here takes an address, so nothing that a model writes can load or navigate. HTML stays text.
const components: Components = {
  a: Link,
  code: Code,
  img: ({ alt }) => alt,
  input: ({ checked }) => (checked ? '☑' : '☐'),
  h1: Heading,
  h2: Heading,
  h4: Heading,
  h5: Heading,
  h6: Heading,
};

const Block = memo(function Block({ text }: { text: string }) {
  return (
    <ReactMarkdown
      remarkPlugins={[[remarkGfm, { singleTilde: false }]]}
      components={components}
      urlTransform={(url) => url}
    >
      {text}
    </ReactMarkdown>
  );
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
