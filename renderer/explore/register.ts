import { t } from 'i18next';
import { addView, paletteGroups, workspaces } from '../app/slots';
import { OverviewView } from '../overview/OverviewView';
import { ExplorePane } from './ExplorePane';
import { FileView } from './FileView';
import { NoFile } from './NoFile';
import { useCodeChoices } from './palette';

workspaces.add(
  {
    id: 'explore',
    title: () => t('explore:title'),
    shortcut: 'Mod+4',
    panes: [
      {
        id: 'explore',
        label: () => t('explore:title'),
        Content: ExplorePane,
        width: 290,
        minWidth: 230,
        growth: 0.12,
        isSide: true,
      },
    ],
    pausesWhenHidden: true,
    emptyHint: () => t('explore:start.hint'),
  },
  { order: 40 },
);

// A file has no workspace of its own, so that following a name from a diff does not leave the review.
addView('file', FileView);
addView('tree', NoFile, { workspace: 'explore' });
addView('overview', OverviewView, { workspace: 'explore' });
paletteGroups.add(useCodeChoices);
