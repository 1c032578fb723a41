import { createGoogle } from '@ai-sdk/google';
import type { Dialect } from './adapter';

export const dialect: Dialect = {
  model: (connection, { model }) => createGoogle(connection)(model),
  noCalls: { toolConfig: { functionCallingConfig: { mode: 'NONE' } } },
};
