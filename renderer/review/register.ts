import { addView } from '../app/slots';
import { ReviewView } from './ReviewView';

addView('review', ReviewView);
