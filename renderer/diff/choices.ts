import { z } from 'zod';
import { remembered } from '../app/remembered';

export const splitView = remembered('diff.split', z.boolean(), false);
export const whitespaceIgnored = remembered('diff.ignoreWhitespace', z.boolean(), false);
export const imageView = remembered('diff.images', z.enum(['sideBySide', 'swipe']), 'sideBySide');
