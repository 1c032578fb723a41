import { t } from 'i18next';
import { whenAssistantIsOn } from '../app/create-slot';
import { addView, repositoryCommands, statusBar } from '../app/slots';
import { settingsPages } from '../settings/slots';
import { AccessLog } from './AccessLog';
import { AccessStatus, ConnectCommand } from './AccessStatus';
import { McpSettings } from './McpSettings';

addView('access', AccessLog, { covers: 'detail' });
statusBar.add(AccessStatus);
repositoryCommands.add(ConnectCommand, whenAssistantIsOn);
settingsPages.add(
  { id: 'mcp', title: () => t('settings:pages.mcp'), Component: McpSettings },
  { order: 40, ...whenAssistantIsOn },
);
