import { addView } from '../app/slots';
import { DiffView } from './DiffView';

for (const kind of ['commit', 'compare', 'working', 'stash'] as const) addView(kind, DiffView);
