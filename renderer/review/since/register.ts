import { diffAnnotations } from '../../diff/slots';
import { reviewBanners, reviewHead } from '../slots';
import { useConflictNote } from './conflict-note';
import { MovedBanner } from './MovedBanner';
import { SinceMenu } from './SinceMenu';

reviewHead.add(SinceMenu);
reviewBanners.add(MovedBanner);
diffAnnotations.add(useConflictNote);
