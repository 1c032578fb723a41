import type { Language } from '../language';
import { go } from './go';
import { php } from './php';
import { python } from './python';
import { ruby } from './ruby';

export const languages: readonly Language[] = [python, go, php, ruby];
