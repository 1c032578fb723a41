import { z } from 'zod';
import { remembered } from './remembered';

/** Whether the assistant's sidebar is open. */
export const sidebarOpen = remembered('sidebarOpen', z.boolean(), true);
