import type { Channels } from '../../core/api/table';
import { assistantHandlers } from './assistant';
import { changesHandlers } from './changes';
import { citationsHandlers } from './citations';
import { conflictsHandlers } from './conflicts';
import { diffHandlers } from './diff';
import { graphHandlers } from './graph';
import type { Handlers } from './handler';
import { historyHandlers } from './history';
import { mcpHandlers } from './mcp';
import { modelsHandlers } from './models';
import { networkHandlers } from './network';
import { plansHandlers } from './plans';
import { recoveryHandlers } from './recovery';
import { refsHandlers } from './refs';
import { windowHandlers } from './window';

export const handlers: Handlers<Channels> = {
  ...windowHandlers,
  ...recoveryHandlers,
  ...changesHandlers,
  ...historyHandlers,
  ...diffHandlers,
  ...assistantHandlers,
  ...modelsHandlers,
  ...citationsHandlers,
  ...plansHandlers,
  ...conflictsHandlers,
  ...refsHandlers,
  ...networkHandlers,
  ...graphHandlers,
  ...mcpHandlers,
};
