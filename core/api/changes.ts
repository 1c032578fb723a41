import { lineSelectionSchema } from '../schemas/git';
import { channel } from './channel';

export const changesChannels = {
  /** The selection comes from the file's `unstaged` patch. */
  'changes.stageLines': channel(lineSelectionSchema).returns(),
  /** The selection comes from the file's `staged` patch. */
  'changes.unstageLines': channel(lineSelectionSchema).returns(),
};
