import type { Language } from '../language';

export const languages: readonly Language[] = [];
