import { changesPane } from '../app/slots';
import { afterResume } from '../plans/slots';
import { ChangesPane } from './ChangesPane';
import { dropUsedMessage } from './draft';

changesPane.add(ChangesPane);
afterResume.add(dropUsedMessage);
