import { z } from 'zod';
import { createPreference } from './preferences';

/** Whether the assistant's sidebar is open. */
export const sidebarOpen = createPreference('sidebarOpen', z.boolean(), false);
