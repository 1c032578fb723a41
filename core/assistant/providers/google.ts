import { createGoogle } from '@ai-sdk/google';
import type { ProviderAdapter } from './adapter';

export const adapter: ProviderAdapter = {
  model: (connection, { model }) => createGoogle(connection)(model),
  noCalls: { toolConfig: { functionCallingConfig: { mode: 'NONE' } } },
};
