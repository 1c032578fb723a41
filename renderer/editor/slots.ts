import type { WordPosition } from '../../core/schemas/scene';
import { createComponentSlot, createMenuSlot, createSlot } from '../app/create-slot';
import type { CodeCursor, SelectedLines } from './cursor';
// These serve every place that shows code to read: a diff, a file, a citation.

export const codeMenu = createMenuSlot<CodeCursor>();

/** Components that call `useCommand`. They are mounted beside the editor that has, or last had, the cursor. */
export const codeCommands = createComponentSlot<{ cursor: CodeCursor }>();

/** Called when the selection changes, with `null` if nothing is selected. */
export const onCodeSelection = createSlot<(lines: SelectedLines | null) => void>();

/** Called for a click on a word of a file with Ctrl or ⌘ held. */
export const onWordClick = createSlot<(word: WordPosition | null) => void>();
