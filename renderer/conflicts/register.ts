import { addView, banners } from '../app/slots';
import { ConflictView } from './ConflictView';
import { OperationBanner } from './OperationBanner';

addView('conflict', ConflictView, { workspace: 'changes' });
banners.add(OperationBanner);
