import { t } from 'i18next';
import { addView, reviewPane, workspaces } from '../app/slots';
import { ReviewView } from './ReviewView';

addView('review', ReviewView, { workspace: 'review' });

workspaces.add(
  {
    id: 'review',
    title: () => t('window:panes.review'),
    shortcut: 'Mod+3',
    panes: [
      {
        id: 'review',
        label: () => t('window:panes.review'),
        Content: reviewPane.Outlet,
        width: 320,
        minWidth: 250,
        growth: 0.15,
        isSide: true,
      },
    ],
    emptyHint: () => t('window:emptyHints.review'),
  },
  { order: 30 },
);
