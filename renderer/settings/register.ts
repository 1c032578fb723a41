import { t } from 'i18next';
import { GeneralSettings, ProgramSettings } from './pages';
import { settingsPages } from './slots';

settingsPages.add(
  { id: 'general', title: () => t('settings:pages.general'), Component: GeneralSettings },
  { order: 10 },
);
settingsPages.add(
  { id: 'programs', title: () => t('settings:pages.programs'), Component: ProgramSettings },
  { order: 200 },
);
