import { t } from 'i18next';
import { addView, banners, toolbarEnd } from '../app/slots';
import { settingsPages } from '../settings/slots';
import { InterruptedBanner } from './InterruptedBanner';
import { JournalSettings } from './JournalSettings';
import { JournalView } from './JournalView';
import { PlansToolbar } from './PlansToolbar';
import { PlansView } from './PlansView';
import { RebaseView } from './RebaseView';

addView('plans', PlansView, { covers: 'detail' });
addView('journal', JournalView, { covers: 'detail' });
addView('rebase', RebaseView, { covers: 'detail' });
toolbarEnd.add(PlansToolbar);
banners.add(InterruptedBanner);
settingsPages.add(
  { id: 'journal', title: () => t('settings:pages.journal'), Component: JournalSettings },
  { order: 50 },
);
