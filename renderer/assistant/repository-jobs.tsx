import { BookOpen, GitPullRequest, type LucideIcon, ScanSearch, Split, Workflow } from 'lucide-react';
import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import { useRead, useRefsVersion, useStatus } from '../app/queries';
import { openDialog } from '../ui/Dialog';
import { Picker } from '../ui/Picker';
import {
  describeBranch,
  explainChain,
  introduce,
  reviewMyChanges,
  reviewWholeBranch,
  splitMyChanges,
} from './actions';

export interface RepositoryJob {
  id: string;
  title: string;
  icon: LucideIcon;
  enabled: boolean;
  run(): void;
}

const shownSymbols = 50;

function ChainPicker({ onClose }: { onClose(): void }) {
  const { t } = useTranslation('jobs');
  const [search, setSearch] = useState('');
  const query = search.trim().slice(0, 300);
  const found = useRead('graph.search', query, { enabled: query !== '', keepPrevious: true });
  const choices = (query ? (found.data ?? []) : []).slice(0, shownSymbols).map((symbol) => ({
    id: `${symbol.name} ${symbol.path}:${symbol.line}`,
    text: symbol.name,
    detail: <span className="push dim small ellipsis">{symbol.path}</span>,
    run: () => explainChain(symbol),
  }));
  return (
    <Picker
      title={t('chain.title')}
      placeholder={t('chain.placeholder')}
      search={search}
      onSearch={setSearch}
      groups={{ [t('chain.symbols')]: choices }}
      onClose={onClose}
    />
  );
}

/** The jobs that need no selection, for the sidebar and the palette. */
export function useRepositoryJobs(): RepositoryJob[] {
  const { t } = useTranslation('jobs');
  const { branch, head, files = [] } = useStatus().data ?? {};
  const hasChanges = files.length > 0;
  const own = head ? (branch ?? '') : '';
  const version = useRefsVersion();
  const enabled = own !== '' && version !== undefined;
  const isAhead =
    useRead('history.review', { branch: own }, { enabled, version, keepPrevious: true }).isSuccess && enabled;
  return [
    {
      id: 'review',
      title: t('review.uncommitted'),
      icon: ScanSearch,
      enabled: hasChanges,
      run: reviewMyChanges,
    },
    { id: 'split', title: t('split'), icon: Split, enabled: hasChanges, run: splitMyChanges },
    {
      id: 'reviewBranch',
      title: t('review.branch'),
      icon: ScanSearch,
      enabled: isAhead,
      run: () => reviewWholeBranch(own),
    },
    {
      id: 'describe',
      title: t('describe.title'),
      icon: GitPullRequest,
      enabled: isAhead,
      run: () => describeBranch(own),
    },
    { id: 'introduce', title: t('introduce'), icon: BookOpen, enabled: true, run: introduce },
    {
      id: 'chain',
      title: t('chain.pick'),
      icon: Workflow,
      enabled: true,
      run: () => openDialog((close) => <ChainPicker onClose={close} />),
    },
  ];
}
