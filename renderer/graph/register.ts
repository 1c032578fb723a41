import { t } from 'i18next';
import { lazy } from 'react';
import { keepBusy } from '../../core/api/idle';
import { addView, repositoryCommands, statusBar } from '../app/slots';
import { diffPanels } from '../diff/slots';
import { codeCommands, codeMenu, onWordClick } from '../editor/slots';
import { settingsPages } from '../settings/slots';
import { GraphCommands } from './GraphCommands';
import { GraphStatus } from './GraphStatus';
import { RefreshSettings } from './RefreshSettings';
import { goToDefinition, SymbolCommands, wordMenuItems } from './symbol-actions';
import { WhatChanged } from './WhatChanged';

const GraphView = lazy(async () => ({ default: (await keepBusy(import('./GraphView'))).GraphView }));

addView('graph', GraphView, { workspace: 'explore' });
repositoryCommands.add(GraphCommands);
statusBar.add(GraphStatus);
settingsPages.add(
  { id: 'graph', title: () => t('settings:pages.graph'), Component: RefreshSettings },
  { order: 60 },
);

diffPanels.add(WhatChanged);
codeMenu.add(wordMenuItems);
codeCommands.add(SymbolCommands);
onWordClick.add(goToDefinition);
