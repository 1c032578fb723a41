import { t } from 'i18next';
import type { SymbolKey } from '../../core/schemas/scene';
import { currentSettings } from '../app/window-state';
import type { MenuItem } from '../ui/Menu';
import { describeBranch, explainChain, reviewMyChanges, reviewWholeBranch, splitMyChanges } from './actions';

/** The assistant's part of another feature's menu: nothing, while it is turned off. */
export function assistantItems(...items: MenuItem[]): MenuItem[] {
  return currentSettings()['assistant.enabled'] ? ['separator', ...items, 'separator'] : [];
}

export function branchJobs(branch: string): MenuItem[] {
  return assistantItems(
    { label: t('jobs:menu.review'), run: () => reviewWholeBranch(branch) },
    { label: t('jobs:menu.describe'), run: () => describeBranch(branch) },
  );
}

export function changeJobs(hasChanges: boolean): MenuItem[] {
  return assistantItems(
    { label: t('jobs:review.uncommitted'), disabled: !hasChanges, run: reviewMyChanges },
    { label: t('jobs:split'), disabled: !hasChanges, run: splitMyChanges },
  );
}

export function symbolJobs(symbol: SymbolKey): MenuItem[] {
  return assistantItems({ label: t('jobs:chain.menu'), run: () => explainChain(symbol) });
}
