import { Copy } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { copyText } from '../app/desktop';
import { whenGrammarLoads } from '../diff/lines/syntax';
import { languageOf } from '../editor/language';
import { type Monaco, useMonaco } from '../editor/monaco';
import { syntaxKinds } from '../editor/themes';
import { IconButton } from '../ui/Button';
import type { CodeBlockProps } from '../ui/SafeMarkdown';

const longestColoured = 20_000;

/** A fence names its language by an id, an alias or a file's extension. */
function languageNamed(monaco: Monaco, name: string): string {
  const known = monaco.languages
    .getLanguages()
    .find(({ id, aliases = [] }) => [id, ...aliases].some((one) => one.toLowerCase() === name));
  return known?.id ?? languageOf(monaco, `code.${name}`);
}

function Coloured({ code, name }: { code: string; name: string }): ReactNode {
  const monaco = useMonaco();
  const language = monaco && languageNamed(monaco, name);
  const [loaded, setLoaded] = useState('');
  useEffect(() => {
    if (monaco && language) whenGrammarLoads(monaco, language, () => setLoaded(language));
  }, [monaco, language]);
  if (!monaco || loaded !== language) return code;
  const tokenized = monaco.editor.tokenize(code, language);
  return code.split(/\r\n?|\n/).map((line, row) => {
    const tokens = tokenized[row] ?? [];
    return [
      row > 0 && '\n',
      tokens.length === 0 && line,
      ...tokens.map(({ type, offset }, at) => {
        const kind = syntaxKinds[type.split('.')[0] ?? ''];
        return (
          <span key={offset} style={kind && { color: `var(--syntax-${kind})` }}>
            {line.slice(offset, tokens[at + 1]?.offset)}
          </span>
        );
      }),
    ];
  });
}

/** A block of code in an answer, in the editor's colours and with a button that copies it. */
export function CodeBlock({ code, language, children }: CodeBlockProps) {
  const { t } = useTranslation('assistant');
  const isColoured = language && language !== 'diff' && code.length <= longestColoured;
  return (
    <div className="code-block">
      <pre>
        {isColoured ? (
          <code>
            <Coloured code={code} name={language.toLowerCase()} />
          </code>
        ) : (
          children
        )}
      </pre>
      <IconButton icon={Copy} label={t('copyCode')} onClick={() => copyText(code)} />
    </div>
  );
}
