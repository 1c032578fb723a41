import { z } from 'zod';
import { createPreference } from '../app/preferences';

export const splitView = createPreference('diff.split', z.boolean(), false);
export const whitespaceIgnored = createPreference('diff.ignoreWhitespace', z.boolean(), false);
export const imageView = createPreference('diff.images', z.enum(['sideBySide', 'swipe']), 'sideBySide');
