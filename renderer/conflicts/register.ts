import { draftSteps } from '../app/draft-steps';
import { addView, banners } from '../app/slots';
import { conflictedFilesMenu } from '../changes/slots';
import { ConflictView } from './ConflictView';
import { useConflictSteps } from './drafts';
import { takeSideItems } from './file-menu';
import { OperationBanner } from './OperationBanner';

addView('conflict', ConflictView, { workspace: 'changes' });
banners.add(OperationBanner);
draftSteps.add(useConflictSteps);
conflictedFilesMenu.add(takeSideItems);
