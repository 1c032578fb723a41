import { Copy } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import { type CypherResult, cypherSchema } from '../../core/schemas/graph';
import { describePartlyRead } from '../../core/schemas/not-checked';
import { copyText } from '../app/desktop';
import { isComposing } from '../app/keys';
import { useRead } from '../app/queries';
import { keepForRecovery } from '../app/recovery';
import { createRepositoryStore } from '../app/window-state';
import { Button } from '../ui/Button';
import { MenuButton } from '../ui/Menu';
import { Shortcut } from '../ui/Shortcut';
import { Empty, Loaded } from '../ui/States';
import { NotesBanner } from './NotesBanner';

const examples = {
  mostCalled:
    'MATCH (caller:Symbol)-[:CALLS]->(s:Symbol)\nRETURN s.name, s.path, count(caller) AS callers\nORDER BY callers DESC LIMIT 20',
  mostImported:
    'MATCH (importer:File)-[:IMPORTS]->(f:File)\nRETURN f.path, count(importer) AS importers\nORDER BY importers DESC LIMIT 20',
  longest:
    'MATCH (s:Symbol {kind: "function"})\nRETURN s.name, s.path, s.endLine - s.line + 1 AS lines\nORDER BY lines DESC LIMIT 20',
};

const useCypher = createRepositoryStore(() => ({ typed: examples.mostCalled, asked: '' }));
keepForRecovery('cypher', useCypher, ({ typed }) => ({ typed }));

const cellText = (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value));

function Rows({ columns, rows, truncated, unreadFiles = [] }: CypherResult) {
  const { t } = useTranslation('graph');
  const asText = () => [columns, ...rows].map((row) => row.map(cellText).join('\t')).join('\n');
  return (
    <>
      <div className="graph-strip line dim small">
        <span role="status">{t(truncated ? 'query.firstRows' : 'query.rows', { count: rows.length })}</span>
        <Button variant="quiet" className="push" icon={Copy} onClick={() => copyText(asText())}>
          {t('query.copy')}
        </Button>
      </div>
      <NotesBanner notes={describePartlyRead(unreadFiles)} />
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region needs focus */}
      <div className="pane-body" tabIndex={0}>
        <table className="graph-rows mono selectable">
          <thead>
            <tr>
              {[...columns.entries()].map(([position, name]) => (
                <th key={position}>{name}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {[...rows.entries()].map(([number, row]) => (
              <tr key={number}>
                {[...row.entries()].map(([position, value]) => (
                  <td key={position}>{cellText(value)}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </>
  );
}

export function QueryPage() {
  const { t } = useTranslation(['graph', 'common']);
  const { typed, asked } = useCypher();
  const result = useRead('graph.cypher', asked, { enabled: asked !== '' });
  const run = (cypher: string) =>
    cypher.trim() === asked && asked
      ? void result.refetch()
      : useCypher.setState({ typed: cypher, asked: cypher.trim() });
  const exampleItems = () =>
    (Object.keys(examples) as (keyof typeof examples)[]).map((name) => ({
      label: t(`query.example.${name}`),
      run: () => run(examples[name]),
    }));
  return (
    <>
      <div className="graph-query stack">
        <textarea
          className="input mono"
          rows={5}
          aria-label={t('query.label')}
          spellCheck={false}
          value={typed}
          onChange={(event) => useCypher.setState({ typed: event.target.value })}
          onKeyDown={(event) => {
            if (event.key === 'Enter' && (event.ctrlKey || event.metaKey) && !isComposing(event.nativeEvent))
              run(typed);
          }}
        />
        <div className="line">
          <Button
            variant="primary"
            busy={result.isFetching}
            disabled={!typed.trim()}
            onClick={() => run(typed)}
          >
            {t('query.run')}
          </Button>
          {result.isFetching && (
            <Button onClick={() => useCypher.setState({ asked: '' })}>{t('common:cancel')}</Button>
          )}
          <span className="dim small">
            <Shortcut keys="Mod+Enter" />
          </span>
          <MenuButton items={exampleItems}>
            <Button className="push">{t('query.examples')}</Button>
          </MenuButton>
        </div>
        <details open={!asked}>
          <summary className="dim">{t('query.schema')}</summary>
          <pre className="dim">{cypherSchema.join('\n')}</pre>
        </details>
      </div>
      {asked ? (
        <Loaded query={result}>{(data) => <Rows {...data} />}</Loaded>
      ) : (
        <Empty title={t('query.empty')}>{t('query.emptyHint')}</Empty>
      )}
    </>
  );
}
