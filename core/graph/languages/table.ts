import type { Language } from '../language';
import { go } from './go';
import { python } from './python';

export const languages: readonly Language[] = [python, go];
