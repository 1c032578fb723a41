import type { Language } from '../language';
import { python } from './python';

export const languages: readonly Language[] = [python];
