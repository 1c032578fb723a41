import { z } from 'zod';
import type { ConnectionTest } from '../schemas/model';
import { type ModelChoice, modelChoiceSchema } from '../schemas/providers';
import { channel } from './channel';

const nothing = z.void();

export const modelsChannels = {
  /** What the settings say, and whether the repository has a choice of its own. */
  'models.choice': channel('read', nothing, ['config']).returns<{ choice: ModelChoice; isOwn: boolean }>(),
  /** What is left out stays as it is. `null` removes the choice. */
  'models.choose': channel(
    'app',
    z.object({ change: modelChoiceSchema.partial().nullable(), isOwn: z.boolean() }),
  ).returns(),
  'models.list': channel('app', nothing).returns<string[]>(),
  'models.test': channel('app', nothing).returns<ConnectionTest>(),
};
