import { t } from 'i18next';
import { whenAssistantIsOn } from '../app/create-slot';
import { findingButtons, requestedChecksCard } from '../assistant/slots';
import { conflictResolvers } from '../conflicts/slots';
import { radarFooter } from '../graph/slots';
import { cardBodies, pendingCardEnd } from '../plans/slots';
import { settingsPages } from '../settings/slots';
import { EditCard } from './EditCard';
import { EditSettings } from './EditSettings';
import { FixFinding } from './FixFinding';
import { PlanChecks } from './PlanChecks';
import { ProposeButton, ProposedResolution } from './ProposedResolution';
import { RequestedChecksCard } from './RequestedChecksCard';
import { WriteTests } from './WriteTests';

cardBodies.add({ kind: 'edit', Component: EditCard });
pendingCardEnd.add(PlanChecks);
radarFooter.add(WriteTests, whenAssistantIsOn);
findingButtons.add(FixFinding);
requestedChecksCard.add(RequestedChecksCard);
conflictResolvers.add({ Button: ProposeButton, Proposal: ProposedResolution }, whenAssistantIsOn);
settingsPages.add(
  { id: 'edits', title: () => t('settings:pages.edits'), Component: EditSettings },
  { order: 30, ...whenAssistantIsOn },
);
