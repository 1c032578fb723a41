import { addView } from '../app/slots';
import { DiffView } from './DiffView';

addView('commit', DiffView, { workspace: 'history' });
addView('stash', DiffView, { workspace: 'history' });
addView('working', DiffView, { workspace: 'changes' });
addView('compare', DiffView);
