import { addView, banners } from '../app/slots';
import { ConflictView } from './ConflictView';
import { OperationBanner } from './OperationBanner';

// Three versions side by side need History's room.
addView('conflict', ConflictView, { collapses: ['history'] });
banners.add(OperationBanner);
