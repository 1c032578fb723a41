import { Copy } from 'lucide-react';
import { type ReactNode, useId } from 'react';
import { useTranslation } from 'react-i18next';
import type { Module, Overview, PublicInterface } from '../../core/schemas/overview';
import { baseName } from '../../core/schemas/paths';
import { copyText } from '../app/desktop';
import { translateMessage } from '../app/language';
import { show } from '../app/navigation';
import { IconButton } from '../ui/Button';
import { PathLabel, visibleName } from '../ui/PathLabel';
import { Source } from './Source';

function Section({ title, aside, children }: { title: string; aside?: string | false; children: ReactNode }) {
  const id = useId();
  return (
    <section aria-labelledby={id}>
      <div className="overview-heading">
        <h2 id={id}>{title}</h2> {aside && <span className="dim small">{aside}</span>}
      </div>
      {children}
    </section>
  );
}

export function Commands({ commands }: Pick<Overview, 'commands'>) {
  const { t } = useTranslation('overview');
  return (
    <Section title={t('commands.title')}>
      {commands.length === 0 && <p className="dim">{t('commands.none')}</p>}
      <ul>
        {commands.map((one) => (
          <li key={`${one.purpose} ${one.command}`} className="overview-command">
            <span className="dim">{t(`purpose.${one.purpose}`)}</span>
            <span className="line">
              <code>{visibleName(one.command)}</code>
              <IconButton
                icon={Copy}
                label={t('commands.copy', { command: one.command })}
                onClick={() => copyText(one.command)}
              />
            </span>
            <span className="dim small">
              {one.source === 'convention' && t('commands.implied')} <Source at={one} />
            </span>
          </li>
        ))}
      </ul>
    </Section>
  );
}

export function ReadingOrder({ readingOrder }: Pick<Overview, 'readingOrder'>) {
  const { t } = useTranslation('overview');
  if (readingOrder.length === 0) return null;
  return (
    <Section title={t('reading')}>
      <ol className="overview-steps">
        {readingOrder.map((step) => (
          <li key={step.path}>
            <Source at={step}>
              <PathLabel path={step.path} />
            </Source>
            <p className="dim small">{translateMessage(step.why)}</p>
          </li>
        ))}
      </ol>
    </Section>
  );
}

function Names({ label, total, children }: { label: string; total: number; children: ReactNode[] }) {
  const { t } = useTranslation('overview');
  if (children.length === 0) return null;
  return (
    <div className="overview-names">
      <span className="dim">{label}</span>
      <span>
        {children}
        {total > children.length && (
          <span className="dim small">{t('more', { more: total - children.length })}</span>
        )}
      </span>
    </div>
  );
}

export function Interface({
  entries,
  totalEntries,
  exports,
  totalExports,
  routes,
  totalRoutes,
}: PublicInterface) {
  const { t } = useTranslation('overview');
  const link = (at: (typeof entries | typeof exports | typeof routes)[number], name: string) => (
    <Source key={`${name} ${at.path} ${at.line}`} at={at}>
      {visibleName(name)}
    </Source>
  );
  const [imported, run] = ['import', 'command'].map((kind) =>
    entries.filter((entry) => entry.kind === kind).map((entry) => link(entry, entry.name)),
  );
  const unlisted = totalEntries - entries.length;
  return (
    <Section title={t('interface.title')}>
      {entries.length + exports.length + routes.length === 0 && <p className="dim">{t('interface.none')}</p>}
      <Names label={t('interface.command')} total={imported?.length ? 0 : totalEntries}>
        {run ?? []}
      </Names>
      <Names label={t('interface.import')} total={(imported?.length ?? 0) + unlisted}>
        {imported ?? []}
      </Names>
      <Names label={t('interface.exports')} total={totalExports}>
        {exports.map((symbol) => link(symbol, symbol.name))}
      </Names>
      <Names label={t('interface.routes')} total={totalRoutes}>
        {routes.map((route) => link(route, `${route.method} ${route.route}`))}
      </Names>
    </Section>
  );
}

function ModuleRow({ path, files, summary, mainSymbols, folders, start, uses, commits, authors }: Module) {
  const { t } = useTranslation('overview');
  return (
    <li className="overview-module">
      <div>
        <Source at={start}>{visibleName(path)}</Source>
        {start.path !== path && <span className="dim small"> {t('files', { count: files })}</span>}
        {summary ? (
          <p>
            {summary.of && <code>{visibleName(summary.of)}: </code>}
            {visibleName(summary.words)} <Source at={summary} />
          </p>
        ) : (
          mainSymbols.length > 0 && (
            <p>{t('modules.declares', { names: visibleName(mainSymbols.join(', ')) })}</p>
          )
        )}
        <p className="dim small">
          {[
            folders.length > 0 && t('modules.folders', { names: visibleName(folders.join(', ')) }),
            uses.length > 0 && t('modules.uses', { names: visibleName(uses.map(baseName).join(', ')) }),
          ]
            .filter(Boolean)
            .join(' · ')}
        </p>
      </div>
      <div className="overview-authors small">
        {authors.map(({ name, commits: made, lastCommit }) => (
          <button
            key={name}
            type="button"
            className="overview-link line"
            title={t('modules.lastCommit', { name })}
            onClick={() => show({ kind: 'commit', id: lastCommit })}
          >
            <span className="ellipsis">{visibleName(name)}</span> <span className="dim push">{made}</span>
          </button>
        ))}
        {commits === 0 && <span className="dim">{t('modules.unchanged')}</span>}
      </div>
    </li>
  );
}

export function Modules({ modules = [], totalModules = 0, period }: Overview) {
  const { t } = useTranslation('overview');
  return (
    <Section
      title={t('modules.title')}
      aside={period !== null && modules.length > 0 && t('modules.period', period)}
    >
      {modules.length === 0 && <p className="dim">{t('modules.none')}</p>}
      <ul>
        {modules.map((module) => (
          <ModuleRow key={module.path} {...module} />
        ))}
      </ul>
      {totalModules > modules.length && (
        <p className="dim small">{t('more', { more: totalModules - modules.length })}</p>
      )}
    </Section>
  );
}
